#include "definitions.hpp"

#include <algorithm>

namespace karst::web {
namespace {

std::string in_camel_case(std::string_view name) {
    std::string out;
    for (std::size_t i = 0; i < name.size(); ++i) {
        const bool starts_word = name[i] == '_' && i + 1 < name.size();
        out += starts_word ? static_cast<char>(name[++i] - 'a' + 'A') : name[i];
    }
    return out;
}

/// Whether a record has this key though the table does not. `read_volume` reads those.
bool is_asset(std::string_view record, std::string_view key) {
    return (record == "terrain" && key == "heightmap") ||
           (record == "mesh" && key == "triangles") ||
           (record == "weight_maps" && key == "weights") ||
           (record == "formula_maps" && key == "heights");
}

void check(const Input& in, const Result<>& result) {
    if (!result) throw Refusal{{result.error().code, in.name() + ": " + result.error().message}};
}

FieldValue read_value(const Input& in, const FieldInfo& field) {
    switch (field.type) {
        case FieldType::flag: return in.flag();
        case FieldType::whole:
        case FieldType::number: return in.number();
        case FieldType::seed: return in.seed();
        case FieldType::choice: return static_cast<double>(in.choice<int>(field.choices));
        case FieldType::vector:
        case FieldType::colour: return in.vector();
        case FieldType::rotation: return in.rotation();
        default: return in.text();
    }
}

void read_record(const Input& in, const FieldRef& record) {
    const std::vector<FieldRef> fields = record.fields();
    const auto name_of = [](const FieldRef& field) { return in_camel_case(field.field().name); };
    std::string base;
    for (const std::string& key : in.keys()) {
        const Input given = in[key.c_str()];
        if (given.value().isUndefined() || is_asset(record.field().name, key)) continue;
        const auto field = std::ranges::find(fields, key, name_of);
        if (field == fields.end()) {
            std::string message = in.name() + " has no field " + key + "; it has";
            for (const FieldRef& other : fields) message.append(" ").append(name_of(other));
            throw Refusal{{.message = message}};
        }
        if (field->field().count == FieldCount::alternative) {
            if (!base.empty()) given.refuse("left out beside " + base);
            base = key;
        }
        read_fields(given, *field);
    }
}

Output value_of(const FieldView& field) {
    if (field.field().type == FieldType::choice) return field.text();
    if (field.field().type == FieldType::seed) return val::global("BigInt")(field.text());
    return std::visit([](const auto& value) { return Output(value); }, field.get());
}

}  // namespace

void read_fields(const Input& in, const FieldRef& field) {
    if (in.value().isUndefined()) return;
    if (field.is_list()) {
        const std::vector<Input> items = in.items();
        check(in, field.resize(0));
        check(in, field.resize(items.size()));
        for (std::size_t i = 0; i < items.size(); ++i) read_fields(items[i], field.item(i));
    } else if (!in && field.field().count == FieldCount::optional) {
        check(in, field.resize(0));
    } else if (field.field().type == FieldType::record) {
        if (field.size() == 0) check(in, field.resize(1));
        read_record(in, field);
    } else {
        check(in, field.set(read_value(in, field.field())));
    }
}

Output fields_of(const FieldView& field) {
    if (field.is_list()) {
        const Output list(val::array());
        for (std::size_t i = 0; i < field.size(); ++i) list.push(fields_of(field.item(i)));
        return list;
    }
    if (field.size() == 0) return val::null();
    if (field.field().type != FieldType::record) return value_of(field);
    val record = val::object();
    for (const FieldView& inner : field.fields()) {
        if (inner.field().count == FieldCount::alternative && inner.size() == 0) continue;
        record.set(in_camel_case(inner.field().name), fields_of(inner).value);
    }
    return record;
}

Output palette_of(std::span<const MaterialDef> palette) {
    return array_of(palette, [](const MaterialDef& material) { return fields_of(material); });
}

std::shared_ptr<const Heightmap> read_heightmap(const Input& in) {
    if (!in) return nullptr;
    return std::make_shared<const Heightmap>(Heightmap{
        in["columns"].whole<int>(), in["rows"].whole<int>(), in["samples"].numbers<float>()});
}

std::shared_ptr<const TriangleMesh> read_mesh(const Input& in) {
    if (in.value().isString()) {
        static constexpr std::string_view words[] = {"box", "ellipsoid"};
        return in.choice<int>(words) == 0 ? TriangleMesh::box() : TriangleMesh::ellipsoid();
    }
    const std::vector numbers = in["positions"].numbers<double>();
    if (numbers.size() % 3 != 0) in["positions"].refuse("three numbers for each vertex");
    TriangleMesh mesh{.indices = in["indices"].numbers<std::uint32_t>()};
    for (std::size_t i = 0; i < numbers.size(); i += 3)
        mesh.positions.push_back({numbers[i], numbers[i + 1], numbers[i + 2]});
    return std::make_shared<const TriangleMesh>(std::move(mesh));
}

VolumeDef read_volume(const Input& in, VolumeDef def) {
    read_fields(in, def);
    const Input triangles = in["mesh"]["triangles"];
    auto* const solid = std::get_if<MeshSolid>(&def.base);
    if (solid != nullptr && (triangles || (!solid->mesh && !solid->cooked))) {
        solid->mesh = read_mesh(triangles);
        solid->cooked = nullptr;
    }
    if (auto* terrain = std::get_if<Terrain>(&def.base)) {
        const Input heightmap = in["terrain"]["heightmap"];
        if (!heightmap.value().isUndefined()) terrain->heightmap = read_heightmap(heightmap);
        const std::vector<Input> maps = in["terrain"]["weightMaps"].items();
        for (std::size_t i = 0; i < std::min(maps.size(), terrain->weight_maps.size()); ++i)
            terrain->weight_maps[i].weights = read_heightmap(maps[i]["weights"]);
        const std::vector<Input> named = in["terrain"]["formulaMaps"].items();
        for (std::size_t i = 0; i < std::min(named.size(), terrain->formula_maps.size()); ++i)
            terrain->formula_maps[i].heights = read_heightmap(named[i]["heights"]);
    }
    return def;
}

Layout read_layout(const Input& in) {
    for (const std::string& key : in.keys()) {
        static constexpr std::string_view words[] = {"materials", "volumes", "interiors", "water"};
        if (std::ranges::find(words, key) != std::end(words)) continue;
        in[key.c_str()].refuse("left out; a layout has materials, volumes, interiors and water");
    }
    Layout layout;
    for (const Input& item : in["materials"].items())
        read_fields(item, layout.materials.emplace_back());
    for (const Input& item : in["volumes"].items()) layout.volumes.push_back(read_volume(item));
    for (const Input& item : in["interiors"].items()) layout.interiors.push_back(read_volume(item));
    read_fields(in["water"], layout.water);
    return layout;
}

}  // namespace karst::web
