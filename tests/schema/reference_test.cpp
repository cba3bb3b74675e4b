#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <sstream>

#include <karst/digger.hpp>
#include <karst/smoke.hpp>

#include "save/settings.hpp"
#include "schema/row.hpp"
#include "support/paths.hpp"

// Makes docs/field-reference.md from the field table.
namespace karst::test {
namespace {

constexpr std::string_view opening = R"(# Field reference

Every field of a volume, a material, a player's rules and smoke. The names are those of
[scenes](scenes.md), of [the C API](c-api.md#fields-by-name) and of [`FieldView`](fields.md), which
this page is [made from](fields.md#adding-a-field). The last column gives the field's
[setting in a save](fields.md#in-saves), with N for an index. A save fits only a volume whose
settings that are marked "ground" are the same.
)";

std::string code(std::string_view text) { return "`" + std::string(text) + "`"; }

std::string default_of(const FieldView& view) {
    const FieldInfo& field = view.field();
    if (field.is_required) return "Required";
    if (view.size() == 0) return "None";
    if (field.type == FieldType::record) return field.count == FieldCount::one ? "" : "One";
    if (field.type == FieldType::rotation) return "No turn";
    std::string text;
    for (std::size_t i = 0; i < view.size(); ++i) text += (i > 0 ? "," : "") + view.item(i).text();
    return text.empty() ? "Empty" : code(text);
}

std::string item_of(const FieldInfo& field) {
    std::string words;
    for (const std::string_view word : field.choices)
        words += (words.empty() ? "" : ", ") + code(word);
    switch (field.type) {
        case FieldType::flag: return "`true`, `false`";
        case FieldType::whole: return "Whole, " + field.range.text();
        case FieldType::number: return "Number, " + field.range.text();
        case FieldType::seed: return "Whole, 0 or more";
        case FieldType::choice: return words;
        case FieldType::text:
            if (field.is_multiline) return "A [formula](formulas.md)";
            return field.is_required ? "Text of 1 to 255 bytes" : "Text";
        case FieldType::material: return "A material's name";
        case FieldType::vector: return "X, Y and Z, each " + field.range.text();
        case FieldType::colour: return "Red, green and blue in sRGB, each " + field.range.text();
        case FieldType::rotation: return "A rotation";
        case FieldType::record: break;
    }
    return {};
}

class Reference {
public:
    /// The owner's path and setting, and whether that is ground.
    struct Place {
        std::string path, setting;
        bool is_ground = false, is_saved = true;
    };

    std::string section(const std::string& heading, const FieldView& record, const Place& place) {
        std::string table = "\n" + heading + "\n\n| Field | Default | Values | Meaning |" +
                            (place.is_saved ? " Setting |\n|---" : "\n") + "|---|---|---|---|\n";
        std::string below;
        for (const FieldView& view : record.fields()) {
            const FieldInfo& field = view.field();
            const Place inner = place_of(view, place);
            std::string values = item_of(field);
            if (field.type == FieldType::record) {
                // Two fields of one struct share its section.
                const auto [known, is_new] =
                    paths_.try_emplace(&view.fields()[0].field(), inner.path);
                if (is_new) below += section("### " + inner.path, view, inner);
                std::string anchor = known->second;
                std::erase(anchor, '.');
                values = "[Fields](#" + anchor + ")";
            }
            if (field.count == FieldCount::alternative)
                values += "; a volume has one kind of ground";
            if (view.is_list())
                values += "; a list" + (field.max_items < SIZE_MAX
                                            ? " of up to " + std::to_string(field.max_items)
                                            : "");
            table += "| " + code(field.name) + " | " + default_of(view) + " | " + values + " | " +
                     std::string(field.help) + " |";
            table += (place.is_saved ? " " + setting_of(view, inner) + " |" : "") + "\n";
        }
        return table + below;
    }

private:
    static Place place_of(const FieldView& view, const Place& owner) {
        const detail::SavedIn in = detail::FieldRow::of(view).saved_in;
        return {
            (owner.path.empty() ? "" : owner.path + ".") + std::string(view.field().name),
            detail::setting_name(view, owner.setting) + (view.is_list() ? ".N" : ""),
            in == detail::SavedIn::same_as_owner ? owner.is_ground : in == detail::SavedIn::ground,
            owner.is_saved};
    }

    static std::string setting_of(const FieldView& view, const Place& place) {
        const FieldInfo& field = view.field();
        if (field.type == FieldType::record && field.count == FieldCount::one) return "";
        const bool is_kind = field.count == FieldCount::alternative;
        return code(is_kind ? "kind" : place.setting) + (place.is_ground ? ", ground" : "");
    }

    std::map<const FieldInfo*, std::string> paths_;
};

TEST(Fields, TheReferencePageIsUpToDate) {
    Reference reference;
    std::string page(opening);
    page += reference.section("## Volume", VolumeDef{}, {});
    page += reference.section("## Digger", DiggerDef{}, {});
    page += reference.section("## Smoke", SmokeDef{}, {.is_saved = false});
    page += reference.section("## Water", WaterDef{}, {.is_saved = false});

    const std::string file = source_path("docs/field-reference.md");
    if (std::getenv("KARST_WRITE_REFERENCE") != nullptr)
        std::ofstream(file, std::ios::binary) << page;
    std::ostringstream committed;
    committed << std::ifstream(file).rdbuf();
    EXPECT_EQ(committed.str(), page)
        << "to write it again, run this test with KARST_WRITE_REFERENCE=1";
}

}  // namespace
}  // namespace karst::test
