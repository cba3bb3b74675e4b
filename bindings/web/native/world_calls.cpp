#include "calls.hpp"
#include "definitions.hpp"
#include "storage.hpp"
#include "world_options.hpp"

namespace karst::web {
namespace {

struct StoredWorld {
    std::unique_ptr<Storage> storage;
    std::optional<World> world;  ///< Last, since it saves as it goes.
};

Output open_world(const Layout& layout, WorldOptions options, const Input& in) {
    const auto stored = std::make_shared<StoredWorld>();
    stored->storage = read_storage(in["storage"]);
    options.storage = stored->storage.get();
    stored->world = granted(World::create(layout, options));
    return add_handle(
        std::make_shared<WorldHandle>(std::shared_ptr<World>(stored, &*stored->world)));
}

Output create_world(const Input& in) {
    const Layout layout = read_layout(in["layout"]);
    return object_of({{"handle", open_world(layout, read_world_options(in["options"]), in)}});
}

Output open_pack(const Input& in) {
    const Pack pack = granted(read_pack(in["bytes"].bytes()));
    const Output data = array_of(pack.data, [](const auto& file) -> Output {
        return std::vector<Output>{file.first, file.second};
    });
    WorldOptions options = read_world_options(in["options"]);
    if (const auto ground = pack.data.find("ground");
        ground != pack.data.end() && !options.own_ground) {
        const val height = in["heightOf"].value()(Output(ground->second).value);
        options.own_ground = read_ground_height(Input(height, "ground"));
    }
    return object_of({{"handle", open_world(pack.layout, std::move(options), in)}, {"data", data}});
}

Output bake(const Input& in) {
    BakeOptions options;
    for (const Input& file : in["data"].items()) options.data[file["0"].text()] = file["1"].bytes();
    return granted(world_of(in)->bake(options));
}

Output update(const Input& in) {
    world_of(in)->update(seconds_of(in));
    return {};
}

Output world_stats(const Input& in) {
    const WorldStats stats = world_of(in)->stats();
    return object_of({{"pieces", stats.pieces},
                      {"triangles", stats.triangles},
                      {"meshing", stats.meshing},
                      {"unsaved", stats.unsaved},
                      {"overBudget", stats.over_budget},
                      {"sliding", stats.sliding}});
}

Output set_data(const Input& in) {
    std::optional<Bytes> value;
    if (in["value"]) value = in["value"].bytes();
    return granted(world_of(in)->set_data(in["key"].text(), std::move(value)));
}

}  // namespace

Calls world_calls() {
    return {
        {"create_world", create_world},
        {"open_pack", open_pack},
        {"bake", bake},
        {"update", update},
        {"stats", world_stats},
        {"save", [](const Input& in) -> Output { return granted(world_of(in)->save()); }},
        {"set_data", set_data},
        {"data",
         [](const Input& in) -> Output { return granted(world_of(in)->data(in["key"].text())); }},
    };
}

}  // namespace karst::web
