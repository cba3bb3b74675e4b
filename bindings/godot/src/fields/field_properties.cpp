#include "fields/field_properties.hpp"

#include <charconv>

namespace karst::godot {
namespace {

/// A field that holds a name for the renderer in Karst, and one of Godot's resources here.
struct Substitute {
    std::string_view owner, field;
    const char* resource;
    const char* help;
    bool is_list = false;
};

constexpr Substitute substitutes[] = {
    {"KarstMaterial", "texture", "Texture2D", "Drawn in place of the colour."},
    {"KarstMaterial", "normal_texture", "Texture2D", "A normal map."},
    {"KarstMaterial", "surface", "Material",
     "Your own material for it. The materials of its world then meet at hard edges."},
    {"KarstSounds", "dig", "AudioStream", "One is played for each dig.", true},
    {"KarstSounds", "build", "AudioStream", "One is played for each build.", true},
    {"KarstFoliage", "model", "Mesh", "What is drawn for each plant. None: a cone in its colour."},
    {"KarstTerrain", "generator", "KarstGenerator", "A script's ground, in place of the preset."},
    {"KarstTerrain", "heightmap", "Texture2D,Image",
     "Its red channel takes the place of the preset, with 1 for white. With no height_scale and no "
     "height_offset it is fitted into the size."},
    {"KarstCut", "material", "Material", "Your own material for the faces."},
    {"KarstFormulaMap", "heights", "Texture2D,Image", "Its red channel, with 1 for white."},
    {"KarstWeightMap", "weights", "Texture2D,Image", "Its red channel, over all of the terrain."}};

bool is_substituted(const ClassInfo& owner, std::string_view field) {
    return std::ranges::any_of(substitutes, [&](const Substitute& it) {
        return it.owner == owner.name && it.field == field;
    });
}

std::string text_of(double number) {
    std::array<char, 64> digits{};
    return {digits.data(),
            std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed).ptr};
}

TypeInfo number_type(const FieldInfo& field) {
    const bool is_whole = field.type == FieldType::whole;
    const FieldRange& range = field.range;
    TypeInfo type{is_whole                          ? GDEXTENSION_VARIANT_TYPE_INT
                  : field.type == FieldType::vector ? gd::Vector3::type
                                                    : GDEXTENSION_VARIANT_TYPE_FLOAT};
    if (field.name == "collision_layer") type.hint = gd::PROPERTY_HINT_LAYERS_3D_PHYSICS;
    if (type.hint != gd::PROPERTY_HINT_NONE || range.most > 1e15) return type;
    const double step = is_whole ? 1 : range.least > 0 && range.least < 0.001 ? range.least : 0.001;
    type.hint = gd::PROPERTY_HINT_RANGE;
    type.hint_text = text_of(range.least + (range.excludes_least ? step : 0)) + "," +
                     text_of(range.most) + "," + text_of(step);
    if (range.most - range.least > 360) type.hint_text += ",hide_slider";
    if (!range.unit.empty()) type.hint_text += ",suffix:" + std::string(range.unit);
    return type;
}

/// Lists of choices are flags, and the list of tiles is one of squares.
TypeInfo type_of(ClassList& classes, ClassInfo& owner, const FieldView& view) {
    const FieldInfo& field = view.field();
    if (field.name == "tiles") {
        return {gd::Array::type, "Vector2i", gd::Vector2i::type, gd::PROPERTY_HINT_ARRAY_TYPE,
                "Vector2i"};
    }
    if (field.is_multiline)
        return {.variant = gd::String::type, .hint = gd::PROPERTY_HINT_MULTILINE_TEXT};
    switch (field.type) {
        case FieldType::flag: return {GDEXTENSION_VARIANT_TYPE_BOOL};
        case FieldType::seed: return {GDEXTENSION_VARIANT_TYPE_INT};
        case FieldType::choice:
            return owner.add_enum(std::string(field.name), field.choices, view.is_list());
        case FieldType::text:
        case FieldType::material:
            return {view.is_list() ? gd::PackedStringArray::type : gd::String::type};
        case FieldType::colour:
            return {.variant = gd::Color::type, .hint = gd::PROPERTY_HINT_COLOR_NO_ALPHA};
        case FieldType::record: {
            const std::string name = add_record_class(classes, field.name, view);
            return view.is_list() ? TypeInfo::resources(name) : TypeInfo::resource(name);
        }
        default: return number_type(field);
    }
}

gd::Variant value_of(const FieldView& view) {
    const FieldInfo& field = view.field();
    if (field.name == "tiles") return gd::array_of({gd::Vector2i()});
    if (field.type == FieldType::choice && view.is_list()) {
        std::int64_t flags = 0;
        for (std::size_t i = 0; i < view.size(); ++i)
            flags |= std::int64_t{1} << static_cast<int>(std::get<double>(view.item(i).get()));
        return flags;
    }
    if (field.type == FieldType::record) return {};
    if (view.is_list()) return gd::PackedStringArray();
    const FieldValue value = view.get();
    if (const auto* flag = std::get_if<bool>(&value)) return *flag;
    if (const auto* seed = std::get_if<std::uint64_t>(&value)) return *seed;
    if (const auto* text = std::get_if<std::string>(&value)) return *text;
    if (const auto* number = std::get_if<double>(&value)) {
        return field.type == FieldType::number ? gd::Variant(*number)
                                               : gd::Variant(static_cast<std::int64_t>(*number));
    }
    const auto* vector = std::get_if<Vec3>(&value);
    if (vector == nullptr) return {};
    return field.type == FieldType::colour
               ? gd::Variant(gd::colour_of({vector->x, vector->y, vector->z}))
               : gd::Variant(*vector);
}

Result<> set_value(const FieldRef& field, const gd::Variant& value) {
    const auto as = [&]<class T>(T) -> Result<> {
        if (value.converts_to(gd::variant_type_of<T>())) return field.set(value.as<T>());
        return Error{.message = std::string(field.field().name) + " has a value of the wrong type"};
    };
    switch (field.field().type) {
        case FieldType::flag: return as(bool());
        case FieldType::seed: return as(std::uint64_t());
        case FieldType::text:
        case FieldType::material: return as(std::string());
        case FieldType::vector: return as(Vec3());
        case FieldType::colour: {
            const auto colour = value.as<gd::Color>();
            return field.set(Vec3{colour.r, colour.g, colour.b});
        }
        default: return as(double());
    }
}

/// One for each item that the field is to have.
std::vector<gd::Variant> items_for(const FieldView& field, const gd::Variant& value) {
    if (!field.is_list()) return value.is_nil() ? std::vector<gd::Variant>() : std::vector{value};
    std::vector<gd::Variant> items;
    if (field.field().type == FieldType::choice) {
        for (std::size_t i = 0; i < field.field().choices.size(); ++i) {
            if ((value.as<std::int64_t>() >> i & 1) != 0) items.emplace_back(i);
        }
        return items;
    }
    items = gd::items_of<gd::Variant>(value.as<gd::Array>());
    std::erase_if(items, [](const gd::Variant& item) {
        return item.is_nil() ||
               (item.type() == GDEXTENSION_VARIANT_TYPE_OBJECT && !item.as<gd::Object>());
    });
    return items;
}

Result<> read_item(const FieldRef& item, const gd::Variant& value) {
    if (item.field().name == "tiles") {
        const auto [x, z] = value.as<gd::Vector2i>();
        const Result<> set = item.find("x")->set(static_cast<double>(x));
        return set ? item.find("z")->set(static_cast<double>(z)) : set;
    }
    if (item.field().type != FieldType::record) return set_value(item, value);
    const Result<> read = read_fields(*value.as<Instance*>(), item);
    if (read) return {};
    return Error{read.error().code, std::string(item.field().name) + ": " + read.error().message};
}

}  // namespace

void add_field_properties(ClassList& classes, ClassInfo& owner, const FieldView& record,
                          std::initializer_list<std::string_view> left_out) {
    for (const FieldView& view : record.fields()) {
        const FieldInfo& field = view.field();
        if (field.count == FieldCount::alternative || is_substituted(owner, field.name) ||
            std::ranges::find(left_out, field.name) != left_out.end())
            continue;
        std::string help(field.help);
        if (field.type == FieldType::material) help += " It is a name in the palette.";
        if (field.type == FieldType::number || field.type == FieldType::whole)
            help += " It must be " + field.range.text() + ".";
        owner.property(std::string(field.name), help, value_of(view),
                       type_of(classes, owner, view));
    }
    for (const Substitute& it : substitutes) {
        if (it.owner != owner.name) continue;
        owner.property(
            std::string(it.field), it.help, {},
            it.is_list ? TypeInfo::resources(it.resource) : TypeInfo::resource(it.resource));
    }
}

std::string add_record_class(ClassList& classes, std::string_view name, const FieldView& record) {
    std::string word(name == "boxes"             ? "anchor_box"
                     : name == "points"          ? "spline_point"
                     : name.ends_with("_points") ? "curve_point"
                                                 : name);
    if (record.is_list() && word.ends_with('s')) word.pop_back();
    std::string class_name = "Karst" + pascal_case(word);
    if (classes.find(class_name) != nullptr) return class_name;
    ClassInfo& info = classes.add(class_name, "Resource", std::string(record.field().help));
    add_field_properties(classes, info, record);
    return class_name;
}

Result<> read_fields(const Instance& instance, const FieldRef& record) {
    for (const FieldRef& field : record.fields()) {
        const FieldInfo& info = field.field();
        if (!instance.has(info.name) || info.count == FieldCount::alternative ||
            is_substituted(instance.info(), info.name))
            continue;
        const std::vector<gd::Variant> items = items_for(field, instance.value(info.name));
        if (info.count != FieldCount::one) {
            if (auto resized = field.resize(items.size()); !resized) return resized;
        }
        for (std::size_t i = 0; i < items.size(); ++i) {
            if (auto read = read_item(field.item(i), items[i]); !read) return read;
        }
    }
    return {};
}

}  // namespace karst::godot
