#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <karst/export.h>
#include <karst/geometry.hpp>
#include <karst/result.hpp>

// The fields of definitions, to be listed, read and set by name at run time.
namespace karst {

struct DiggerDef;
struct MaterialDef;
struct MeshStyle;
struct SmokeDef;
struct Smoothing;
struct ToolShape;
struct VolumeDef;
struct WaterDef;

namespace detail {
struct FieldRow;
}

/// What a field holds, and which alternative of FieldValue carries it.
enum class FieldType {
    flag,      ///< bool.
    whole,     ///< double, with no fraction.
    number,    ///< double.
    seed,      ///< std::uint64_t.
    choice,    ///< double: an index into FieldInfo::choices.
    text,      ///< std::string.
    material,  ///< std::string: a name in the volume's palette.
    vector,    ///< Vec3.
    colour,    ///< Vec3: red, green and blue in sRGB.
    rotation,  ///< Rotation.
    record,    ///< No value, but fields of its own.
};

/// How many values or records a field holds.
enum class FieldCount {
    one,          ///< Exactly one.
    optional,     ///< None or one.
    list,         ///< Up to FieldInfo::max_items.
    alternative,  ///< One, if none of the alternatives beside it does.
};

/// One value of a field, or none.
using FieldValue =
    std::variant<std::monostate, bool, double, std::uint64_t, std::string, Vec3, Rotation>;

/// What a number may be, or each part of a vector or a colour.
struct FieldRange {
    double least = -std::numeric_limits<double>::max();  ///< The lower limit.
    double most = std::numeric_limits<double>::max();    ///< The upper limit.
    std::string_view unit = {};                          ///< Such as "m". It may be empty.
    bool excludes_least = false;                         ///< Whether it must be above `least`.
    bool allows_infinity = false;                        ///< Which stands for "for ever".

    /// Whether the number is in the range. NaN never is.
    KARST_API bool contains(double number) const;
    /// Such as "from 0 to 180 degrees".
    KARST_API std::string text() const;
};

/// One row of the table. It lasts as long as the program.
struct FieldInfo {
    std::string_view name;                           ///< Also its key in a scene.
    std::string_view help;                           ///< One line for a user.
    FieldType type = FieldType::record;              ///< Of each of its items.
    FieldCount count = FieldCount::one;              ///< Of its items.
    FieldRange range = {};                           ///< Other fields may narrow it.
    std::span<const std::string_view> choices = {};  ///< The words of a choice.
    std::size_t max_items = 1;                       ///< SIZE_MAX for a list with no limit.
    std::string_view noun = {};                      ///< For one record, such as "a layer".
    bool is_required = false;                        ///< Text that must have 1 to 255 bytes.
    bool is_multiline = false;                       ///< Text of many lines: a formula.
};

/// Reads a definition, one of its fields, or one item of a list. It is valid until the definition
/// goes, or a field on the way to it is resized.
class KARST_API FieldView {
public:
    FieldView(const VolumeDef& def);    ///< A view of the whole definition, as a record.
    FieldView(const MaterialDef& def);  ///< The same.
    FieldView(const MeshStyle& def);    ///< The same.
    FieldView(const ToolShape& def);    ///< The same.
    FieldView(const Smoothing& def);    ///< The same.
    FieldView(const DiggerDef& def);    ///< The same.
    FieldView(const SmokeDef& def);     ///< The same.
    FieldView(const WaterDef& def);     ///< The same.

    /// Its row of the table.
    const FieldInfo& field() const;
    /// The row's range, as far as the fields beside this one narrow it now.
    FieldRange range() const;
    /// The same field in a struct that has its defaults.
    FieldView defaults() const;

    /// Whether it is a list as a whole, and not one item.
    bool is_list() const { return index_ == whole_list; }
    /// How many items the field holds.
    std::size_t size() const;
    /// The item at `index`. Of a field that is no list, item 0 is the field itself.
    FieldView item(std::size_t index) const;
    /// Those of a record. If it is absent, or is a list as a whole, they show the defaults.
    std::vector<FieldView> fields() const;
    /// By names and indices, as in "terrain.layers.0.thickness". not_found if one is absent.
    Result<FieldView> find(std::string_view path) const;

    /// None for a record, for a list as a whole, and while it is absent.
    FieldValue get() const;
    /// Such as "0.5", "true", "hills", "1,2,3" or "none". Of a list or a record, it is the size.
    std::string text() const;

private:
    friend struct detail::FieldRow;
    friend class FieldRef;
    static constexpr std::size_t whole_list = SIZE_MAX;

    FieldView(const detail::FieldRow& row, const void* owner);
    void* address() const;

    const detail::FieldRow* row_;
    void* owner_;
    std::size_t index_;
};

/// A FieldView that can also change the definition.
class KARST_API FieldRef : public FieldView {
public:
    /// Of any definition that a FieldView takes.
    template <class Def>
        requires(!std::is_const_v<Def> && !std::derived_from<Def, FieldView> &&
                 std::constructible_from<FieldView, Def>)
    FieldRef(Def& def) : FieldView(def) {}

    /// As in FieldView.
    FieldRef item(std::size_t index) const { return FieldRef(FieldView::item(index)); }
    /// None if the record is absent.
    std::vector<FieldRef> fields() const;
    /// As in FieldView.
    Result<FieldRef> find(std::string_view path) const;
    /// Like `find`, but adds what is absent on the way: an optional record, an alternative in place
    /// of another, or the next item of a list. What it has added stays if a later step fails.
    Result<FieldRef> make(std::string_view path) const;

    /// New items have their defaults. An alternative takes the place of the one that was there.
    Result<> resize(std::size_t size) const;
    /// Refuses a value of another type, or outside the row's range.
    Result<> set(const FieldValue& value) const;
    /// Takes what `text` gives.
    Result<> set_text(std::string_view text) const;

private:
    explicit FieldRef(const FieldView& view) : FieldView(view) {}
};

}  // namespace karst
