#include "sandbox/edit/actions.hpp"

#include <algorithm>
#include <cmath>
#include <karst/import.hpp>

#include "editor/arranging.hpp"
#include "editor/new_level.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox::edit {
namespace {

Vec3 snapped(const EditorContext& context, WorldPos at, double lift) {
    return tidy({context.snap.length(at.x), at.y + lift, context.snap.length(at.z)});
}

/// Where the centre goes of a thing that is to rest on the ground there, with no part in the air.
Vec3 resting(EditorContext& context, WorldPos at, const TriangleMesh& mesh, double scale) {
    const editor::Landing landing(context.level(), {},
                                  editor::Underside::of(mesh, Vec3{1, 1, 1} * scale));
    Vec3 centre = snapped(context, at, -landing.bottom());
    centre.y += landing.rise(centre).value_or(0);
    return tidy(centre);
}

bool add_volume(EditorContext& context, const std::string& verb, const std::string& stem,
                Keys keys) {
    const std::string name = free_name(context.document(), {}, "volume", stem);
    keys.emplace(keys.begin(), "name", name);
    return context.add(verb + " " + name, "volume", keys);
}

Result<> erase_all(Document& document, const Place& place,
                   std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
        if (auto erased = document.erase(place, key); !erased) return erased;
    }
    return {};
}

bool add_spawn(EditorContext& context, Vec3 at) {
    const Place place = {{"player"}};
    if (!context.change("Place the spawn",
                        [&](Document& document) { return document.set(place, "spawn", at); }))
        return false;
    context.select(context.find(place));
    return true;
}

bool add_sea(EditorContext& context, double level) {
    context.select(nullptr);
    return context.change("Add a sea", [&](Document& document) {
        return document.set({{"water"}}, "sea_level", level);
    });
}

}  // namespace

Vec3 free_land(const EditorContext& context, double width) {
    std::optional<double> east;
    for (const SceneItem& thing : context.things()) {
        if (thing.type == "terrain" && thing.box.max.x < 1e5)
            east = std::max(east.value_or(thing.box.max.x), thing.box.max.x);
    }
    return {.x = east ? std::ceil(*east + width / 2) : 0};
}

bool add_thing(EditorContext& context, Addition what, WorldPos at) {
    using namespace std::string_literals;
    const std::string ground = text_at(context.document(), {{"ground"}}, "mesh");
    const Place water = {{"water"}};
    switch (what) {
        case Addition::terrain:
            return add_volume(context, "Add", "terrain",
                              {{"position", free_land(context, 128)},
                               {"size", Vec3{128, 64, 128}},
                               {"preset", "hills"s}});
        case Addition::tiles:
            return add_volume(
                context, "Add", "tiles",
                {{"position", free_land(context, 128)}, {"tiling", editor::Literal{"{}"}}});
        case Addition::block:
            return add_volume(context, "Add", "block",
                              {{"kind", "block"s},
                               {"position", resting(context, at, *TriangleMesh::box(), 4)},
                               {"size", Vec3{4, 4, 4}},
                               {"voxel_size", 0.25}});
        case Addition::object:
            return add_volume(context, "Add", "object",
                              {{"kind", "object"s},
                               {"position", resting(context, at, *TriangleMesh::box(), 2)},
                               {"size", Vec3{2, 2, 2}}});
        case Addition::patch: {
            Keys keys = {{"kind", "patch"s},
                         {"position", snapped(context, at, 0)},
                         {"size", Vec3{16, 16, 16}},
                         {"voxel_size", 0.25}};
            if (ground.empty()) keys.emplace_back("preset", "flat"s);
            return add_volume(context, "Add", "patch", keys);
        }
        case Addition::interior:
            return add_volume(context, "Add", "interior",
                              {{"kind", "interior"s}, {"size", Vec3{24, 16, 24}}});
        case Addition::ground_copy: return add_volume(context, "Add", "ground", {{"mesh", ground}});
        case Addition::cloud:
            return context.add("Add smoke", "cloud", {{"position", snapped(context, at, 0.5)}});
        case Addition::creature:
            return context.add("Add a creature", "creature",
                               {{"position", snapped(context, at, 0.5)}});
        case Addition::sea: return add_sea(context, snapped(context, at, 1).y);
        case Addition::lake:
            return context.add("Add a lake", "lakes",
                               {{"position", snapped(context, at, 1)}, {"radius", 32.0}}, water);
        case Addition::spring:
            return context.add("Add a spring", "springs", {{"position", snapped(context, at, 0.2)}},
                               water);
        case Addition::drain:
            return context.add("Add a drain", "drains", {{"position", snapped(context, at, 0)}},
                               water);
        case Addition::spawn: break;
    }
    return add_spawn(context, snapped(context, at, 0.5));
}

bool import_file(EditorContext& context, const std::filesystem::path& file, WorldPos at) {
    const std::string stem = printable_path(file.stem());
    const std::string name = context.text().name_for(file);
    if (is_mesh_file(file)) {
        constexpr double fit = 6;
        const auto mesh = read_mesh(file);
        if (!mesh) return context.conclude(mesh.error(), "");
        const auto span = [&](double Vec3::* axis) {
            const auto [low, high] = std::ranges::minmax(mesh->positions, {}, axis);
            return high.*axis - low.*axis;
        };
        const double scale =
            fit / std::max({span(&Vec3::x), span(&Vec3::y), span(&Vec3::z), 1e-12});
        // Its voxels round its edges, which would show a gap.
        const Vec3 position = tidy(resting(context, at, *mesh, scale) - Vec3{.y = 0.06});
        return add_volume(context, "Import", stem,
                          {{"kind", std::string("mesh")},
                           {"mesh", name},
                           {"position", position},
                           {"fit", fit},
                           {"voxel_size", 0.125},
                           {"min_thickness", 0.25}});
    }
    const auto map = read_heightmap(file);
    if (!map) return context.conclude(map.error(), "");
    constexpr double width = 384;  // Three tiles.
    Keys keys = {{"heightmap", name}, {"position", free_land(context, width)}};
    std::ranges::copy(
        editor::heightmap_terrain_keys(*map, width, context.text().scene().layout.materials),
        std::back_inserter(keys));
    return add_volume(context, "Import", stem, keys);
}

bool takes_file(const SceneItem* thing, const std::filesystem::path& file) {
    if (thing == nullptr || !thing->is_volume()) return false;
    return std::holds_alternative<Terrain>(thing->def.base)
               ? !is_mesh_file(file) || thing->is_of_mesh
               : is_mesh_file(file) && thing->is_of_mesh;
}

bool import_again(EditorContext& context, const SceneItem& thing,
                  const std::filesystem::path& file) {
    const std::string volume = thing.name;
    const std::string name = context.text().name_for(file);
    return context.change(
        "Import " + volume + " again",
        [&](Document& document) -> Result<> {
            if (is_mesh_file(file)) return document.set(thing.place, "mesh", name);
            // Another file has samples of another range.
            if (text_at(document, thing.place, "heightmap") != name) {
                const auto map = read_heightmap(file);
                if (!map) return map.error();
                for (const auto& [key, value] : editor::height_keys(*map, thing.def.size)) {
                    if (auto set = document.set(thing.place, key, value); !set) return set;
                }
            }
            const Result<> erased =
                erase_all(document, thing.place,
                          {"preset", "relief", "feature_size", "generator", "generator_settings",
                           "formula", "biomes", "mesh", "endless"});
            return erased ? document.set(thing.place, "heightmap", name) : erased;
        },
        volume);
}

void make_destructible(EditorContext& context) {
    const SceneItem* thing = context.selected();
    if (thing == nullptr) return;
    context.change("Make " + thing->name + " destructible", [&](Document& document) {
        // An object has other defaults for these.
        const Vec3 size = thing->def.size;
        const bool is_sized = document.find(thing->place, "scale") != nullptr ||
                              document.find(thing->place, "fit") != nullptr;
        Result<> done = document.set(thing->place, "voxel_size", thing->def.voxel_size);
        if (done && !is_sized)
            done = thing->is_of_mesh ? document.set(thing->place, "scale", 1.0)
                                     : document.set(thing->place, "size", size);
        return done ? document.set(thing->place, "kind", std::string("object")) : done;
    });
}

bool copy_as_ground(EditorContext& context) {
    const SceneItem* thing = context.selected();
    return thing != nullptr &&
           add_volume(context, "Add", thing->name + " ground",
                      {{"mesh", text_at(context.document(), thing->place, "mesh")}});
}

}  // namespace karst::sandbox::edit
