#include "calls.hpp"
#include "definitions.hpp"
#include "words.hpp"

namespace karst::web {
namespace {

Smoke smoke_of(const Input& in) { return world_of(in)->smoke(); }
CloudId cloud_of(const Input& in) { return in["cloud"].id<CloudId>(); }

Output add_cloud(const Input& in) {
    CloudDef def{in["position"].point()};
    read_fields(in["def"], def.smoke);
    in["seed"].read(def.seed);
    return granted(smoke_of(in).add(def));
}

Output stop_cloud(const Input& in) { return granted(smoke_of(in).stop(cloud_of(in))); }
Output remove_cloud(const Input& in) { return granted(smoke_of(in).remove(cloud_of(in))); }

Output open_hole(const Input& in) {
    SmokeHole hole{in["hole"].capsule()};
    in["hole"]["endRadius"].read(hole.end_radius);
    in["hole"]["seconds"].read(hole.seconds);
    return granted(smoke_of(in).open_hole(hole));
}

Output cloud_state(const Input& in) {
    const Cloud it = granted(smoke_of(in).cloud(cloud_of(in)));
    return object_of({{"id", it.id},
                      {"position", it.position},
                      {"def", fields_of(it.smoke)},
                      {"phase", word_for(it.phase, phase_words)},
                      {"age", it.age},
                      {"voxels", it.voxels},
                      {"checksum", it.checksum}});
}

Output smoke_holes(const Input& in) {
    return array_of(smoke_of(in).holes(), [](const SmokeHole& it) {
        return object_of({{"from", it.shape.from},
                          {"to", it.shape.to},
                          {"radius", it.shape.radius},
                          {"endRadius", it.end_radius},
                          {"seconds", it.seconds}});
    });
}

Output sight(const Input& in) {
    const SmokeSight it = granted(smoke_of(in).sight(in["from"].point(), in["to"].point()));
    return object_of(
        {{"thickness", it.thickness}, {"depth", it.depth}, {"isBlocked", it.is_blocked}});
}

Output take_grid(const Input& in) {
    const SmokeGrid grid = granted(smoke_of(in).take_grid(cloud_of(in)));
    return object_of({{"bounds", grid.bounds},
                      {"size", array_of(grid.size, std::identity())},
                      {"density", typed_array<std::uint8_t>(grid.density)},
                      {"changed", grid.changed_from[0] < grid.changed_to[0]}});
}

}  // namespace

Calls smoke_calls() {
    return {
        {"smoke_add", add_cloud},
        {"smoke_stop", stop_cloud},
        {"smoke_remove", remove_cloud},
        {"smoke_open_hole", open_hole},
        {"smoke_clouds", [](const Input& in) -> Output { return smoke_of(in).clouds(); }},
        {"smoke_cloud", cloud_state},
        {"smoke_holes", smoke_holes},
        {"smoke_sight", sight},
        {"smoke_take_grid", take_grid},
    };
}

}  // namespace karst::web
