#include "query_calls.hpp"

#include "calls.hpp"

namespace karst::web {
namespace {

Output hit_of(const Hit& hit) {
    return object_of({{"point", hit.point},
                      {"normal", hit.normal},
                      {"distance", hit.distance},
                      {"volume", hit.volume},
                      {"material", hit.material},
                      {"plant", hit.plant},
                      {"isWater", hit.is_water}});
}

Ray read_ray(const Input& in) {
    Ray ray{in["origin"].point(), in["direction"].vector()};
    in["options"]["maxDistance"].read(ray.max_distance);
    return ray;
}

/// A sphere is a capsule with both ends at its centre.
Capsule read_body(const Input& in) {
    if (!in["centre"]) return in.capsule();
    const Sphere sphere = in.sphere();
    return {sphere.centre, sphere.centre, sphere.radius};
}

Output sample(const Input& in) {
    const Sample it = granted(world_of(in)->sample(in["point"].point()));
    return object_of({{"solid", it.solid()},
                      {"distance", it.distance},
                      {"normal", it.normal},
                      {"volume", it.volume},
                      {"material", it.material}});
}

Output cast_ray(const Input& in) {
    return nullable(granted(world_of(in)->ray(read_ray(in), read_filter(in["options"]))), hit_of);
}

Output pierce(const Input& in) {
    const std::vector passages = granted(world_of(in)->pierce(
        read_ray(in), in["maxThickness"].number(), read_filter(in["options"])));
    return array_of(passages, [](const Passage& it) {
        return object_of(
            {{"entry", hit_of(it.entry)}, {"exit", hit_of(it.exit)}, {"emerges", it.emerges}});
    });
}

Output ground_height(const Input& in) {
    return granted(
        world_of(in)->ground_height(in["x"].number(), in["z"].number(), read_filter(in["filter"])));
}

Output sweep(const Input& in) {
    const std::optional hit = granted(world_of(in)->sweep(
        read_body(in["body"]), in["motion"].vector(), read_filter(in["filter"])));
    return nullable(hit, hit_of);
}

Output overlap(const Input& in) {
    const std::optional found =
        granted(world_of(in)->overlap(read_body(in["body"]), read_filter(in["filter"])));
    return nullable(found, [](const Overlap& it) {
        return object_of({{"point", it.point},
                          {"normal", it.normal},
                          {"depth", it.depth},
                          {"volume", it.volume},
                          {"material", it.material},
                          {"plant", it.plant}});
    });
}

Output water_at(const Input& in) {
    const std::optional found = granted(world_of(in)->water_at(in["point"].point()));
    return nullable(found, [](const WaterSample& it) {
        return object_of({{"surface", it.surface},
                          {"depth", it.depth},
                          {"flow", it.flow},
                          {"isSea", it.is_sea}});
    });
}

Output patch_at(const Input& in) { return granted(world_of(in)->patch_at(in["point"].point())); }

Output count_rock(const Input& in) {
    std::optional<Bounds> region;
    if (in["region"]) region = in["region"].bounds();
    return granted(world_of(in)->count(region));
}

Output plants(const Input& in) {
    std::string type;
    in["type"].read(type);
    return granted(world_of(in)->plants(in["region"].bounds(), type));
}

Output top_down_map(const Input& in) {
    std::vector<double> heights;
    std::vector<VolumeId> volumes;
    std::vector<MaterialId> materials;
    for (const MapCell& cell :
         granted(world_of(in)->top_down_map(in["region"].bounds(), in["columns"].whole<int>(),
                                            in["rows"].whole<int>(), read_filter(in["filter"])))) {
        heights.push_back(cell.height);
        volumes.push_back(cell.volume);
        materials.push_back(cell.material);
    }
    return object_of({{"heights", typed_array<double>(heights)},
                      {"volumes", typed_array<std::uint32_t>(volumes)},
                      {"materials", typed_array<std::uint8_t>(materials)}});
}

Output world_hash(const Input& in) {
    const std::shared_ptr world = world_of(in);
    return hash_text(in["centre"] ? granted(world->hash(in.sphere())) : world->hash());
}

}  // namespace

QueryFilter read_filter(const Input& in) {
    QueryFilter filter;
    in["volumes"].read(filter.volumes);
    in["passThrough"].read(filter.pass_through);
    in["plants"].read(filter.plants);
    in["water"].read(filter.water);
    return filter;
}

Calls query_calls() {
    return {
        {"sample", sample},
        {"ray", cast_ray},
        {"pierce", pierce},
        {"ground_height", ground_height},
        {"sweep", sweep},
        {"overlap", overlap},
        {"water_at", water_at},
        {"patch_at", patch_at},
        {"count", count_rock},
        {"plants", plants},
        {"top_down_map", top_down_map},
        {"hash", world_hash},
    };
}

}  // namespace karst::web
