#include "nodes/shapes.hpp"
#include "nodes/world_node.hpp"

// The methods of a KarstWorld that ask about it.
namespace karst::godot {
namespace {

using Given = const gd::Dictionary&;

std::string material_name(const World& world, VolumeId id, MaterialId material) {
    const std::optional<Volume> volume = world.volume(id);
    return volume ? volume->material(material).name : "";
}

/// Of a Hit or an Overlap.
template <class Found>
gd::Dictionary describe(const WorldNode& node, const World& world, const Found& found) {
    gd::Dictionary fields =
        gd::dictionary_of({{"hit", true},
                           {"point", found.point},
                           {"normal", found.normal},
                           {"volume", node.node_of(found.volume)},
                           {"material", material_name(world, found.volume, found.material)}});
    if constexpr (std::same_as<Found, Hit>) {
        fields.set("distance", found.distance);
        fields.set("water", found.is_water);
    } else {
        fields.set("depth", found.depth);
    }
    return fields;
}

template <class Found>
gd::Dictionary reply_of_hit(const WorldNode& node, const World& world,
                            const Result<std::optional<Found>>& result) {
    return reply_of(result, [&](const std::optional<Found>& found) {
        return found ? describe(node, world, *found) : gd::dictionary_of({{"hit", false}});
    });
}

/// `ask` takes the world and the filter that the options give.
template <class Ask>
gd::Dictionary filtered(WorldNode& node, Given given, const Ask& ask) {
    return node.with_world([&](const World& world) {
        QueryFilter filter;
        std::vector<gd::Node> volumes;
        Options options(given);
        options.read("volumes", volumes)
            .read("pass_through", filter.pass_through)
            .read("plants", filter.plants)
            .read("water", filter.water);
        for (const gd::Node& volume : volumes) {
            filter.volumes.push_back(node.id_of(volume));
            // A client may have yet to get a volume.
            const VolumeNode* const own = Instance::of<VolumeNode>(volume);
            if (!filter.volumes.back() && (own == nullptr || own->world() != &node))
                options.fail("the option \"volumes\" has an item that is no volume of this world");
        }
        const Result<> read = options.finish();
        return read ? ask(world, filter) : reply_of(read);
    });
}

Result<Capsule> body_of(const gd::Resource& resource, const gd::Transform3D& place) {
    const Result<Shape> shape = shape_of(resource, place);
    if (const auto* capsule = shape ? std::get_if<Capsule>(&*shape) : nullptr) return *capsule;
    if (const auto* ball = shape ? std::get_if<Ellipsoid>(&*shape) : nullptr)
        return Capsule{ball->centre, ball->centre, ball->radii.x};
    return Error{.message = "the shape must be a SphereShape3D or a CapsuleShape3D"};
}

gd::Dictionary describe_load(const WorldNode& node, const Load& load) {
    return gd::dictionary_of(
        {{"volume", node.node_of(load.volume)},
         {"point", load.place},
         {"share", load.share},
         {"stress", load.stress == Stress::tension ? "tension" : "compression"}});
}

void describe_casts(ClassInfo& info) {
    const ParameterInfo options("options", gd::Dictionary());
    using Filter = const QueryFilter&;
    info.method(
        "ray", {"origin", "direction", {"max_distance", 1e4}, options},
        "Casts a ray at the voxels, at any distance. Replies with [code]hit[/code], and if so "
        "with [code]point[/code], [code]normal[/code], [code]distance[/code], "
        "[code]material[/code] and [code]volume[/code]. The options are [code]volumes[/code] "
        "(the nodes to test), [code]pass_through[/code] (materials), [code]plants[/code] "
        "and [code]water[/code], with which it stops at water and replies so.",
        [](WorldNode& node, WorldPos origin, Vec3 direction, double distance, Given given) {
            return filtered(node, given, [&](const World& world, Filter filter) {
                return reply_of_hit(node, world, world.ray({origin, direction, distance}, filter));
            });
        });
    info.method("pierce", {"origin", "direction", "max_distance", "max_thickness", options},
                "Replies with the [code]passages[/code] of a ray through rock. Each has an "
                "[code]entry[/code] and an [code]exit[/code] as from [method ray], and "
                "[code]emerges[/code].",
                [](WorldNode& node, WorldPos origin, Vec3 direction, double distance,
                   double thickness, Given given) {
                    return filtered(node, given, [&](const World& world, Filter filter) {
                        const auto one = [&](const Passage& it) {
                            return gd::dictionary_of({{"entry", describe(node, world, it.entry)},
                                                      {"exit", describe(node, world, it.exit)},
                                                      {"emerges", it.emerges}});
                        };
                        return reply_of(
                            world.pierce({origin, direction, distance}, thickness, filter),
                            [&](const auto& all) {
                                return gd::dictionary_of({{"passages", gd::array_of(all, one)}});
                            });
                    });
                });
    info.method("sweep", {"shape", "transform", "motion", options},
                "Moves a SphereShape3D or a CapsuleShape3D until it meets rock. It replies as "
                "[method ray] does.",
                [](WorldNode& node, const gd::Resource& shape, const gd::Transform3D& place,
                   Vec3 motion, Given given) {
                    const Result<Capsule> body = body_of(shape, place);
                    return filtered(node, given, [&](const World& world, Filter filter) {
                        return body ? reply_of_hit(node, world, world.sweep(*body, motion, filter))
                                    : reply_of(body.error());
                    });
                });
    info.method(
        "overlap", {"shape", "transform", options},
        "Where such a shape is deepest in rock. It replies as [method ray] does, with a "
        "[code]depth[/code].",
        [](WorldNode& node, const gd::Resource& shape, const gd::Transform3D& place, Given given) {
            const Result<Capsule> body = body_of(shape, place);
            return filtered(node, given, [&](const World& world, Filter filter) {
                return body ? reply_of_hit(node, world, world.overlap(*body, filter))
                            : reply_of(body.error());
            });
        });
    info.method(
        "top_down_map", {"box", "cells", options},
        "For a minimap. Replies with the [code]heights[/code] and the [code]materials[/code] of "
        "the highest rock in each cell, along X and then Z.",
        [](WorldNode& node, const Bounds& box, gd::Vector2i cells, Given given) {
            return filtered(node, given, [&](const World& world, Filter filter) {
                const auto name = [&](const MapCell& it) {
                    return material_name(world, it.volume, it.material);
                };
                return reply_of(
                    world.top_down_map(box, cells.x, cells.y, filter), [&](const auto& all) {
                        return gd::dictionary_of(
                            {{"heights", gd::array_of(all, std::mem_fn(&MapCell::height))},
                             {"materials", gd::array_of(all, name)}});
                    });
            });
        });
}

void describe_points(ClassInfo& info) {
    info.method(
        "sample", {"point"},
        "Replies with [code]solid[/code], [code]distance[/code] to the surface up to two voxels, "
        "[code]normal[/code], [code]material[/code] and [code]volume[/code].",
        [](WorldNode& node, WorldPos point) {
            return node.with_world([&](const World& world) {
                return reply_of(world.sample(point), [&](const Sample& it) {
                    return gd::dictionary_of(
                        {{"solid", it.solid()},
                         {"distance", it.distance},
                         {"normal", it.normal},
                         {"material", material_name(world, it.volume, it.material)},
                         {"volume", node.node_of(it.volume)}});
                });
            });
        });
    info.method("ground_height", {"x", "z"},
                "The Y of the highest rock there. NAN if there is none, or it is not known.",
                [](WorldNode& node, double x, double z) -> double {
                    const Result<World*> world = node.world();
                    const auto height = world ? (*world)->ground_height(x, z) : world.error();
                    return height ? height->value_or(NAN) : NAN;
                });
    info.method("patch_at", {"point"},
                "Replies with the [code]volume[/code] whose ground has replaced the game's own "
                "there, or null.",
                [](WorldNode& node, WorldPos point) {
                    return node.with_world([&](const World& world) {
                        return reply_of(world.patch_at(point), [&](VolumeId id) {
                            return gd::dictionary_of({{"volume", node.node_of(id)}});
                        });
                    });
                });
    info.method("load_at", {"point"},
                "Replies with the [code]share[/code] of its strength that the rock there bears, "
                "and the kind of [code]stress[/code].",
                [](WorldNode& node, WorldPos point) {
                    return node.with_world([&](const World& world) {
                        return reply_of(world.structure().load_at(point),
                                        [&](const Load& it) { return describe_load(node, it); });
                    });
                });
    info.method(
        "is_ground_ready", {"centre", "radius"}, "Whether all of a sphere has its collision.",
        [](WorldNode& node, WorldPos centre, double radius) {
            const Result<World*> world = node.world();
            const Result<bool> is_ready = world ? (*world)->is_ready({centre, radius}) : false;
            return is_ready && *is_ready &&
                   !node.stage()->physics().ground().is_waiting_in({centre, radius});
        });
}

void describe_regions(ClassInfo& info) {
    info.method("count", {{"box", gd::AABB()}},
                "Replies with the [code]voxels[/code] of each material, in a box or everywhere.",
                [](WorldNode& node, const Bounds& box) {
                    return node.with_world([&](const World& world) {
                        return reply_of(
                            world.count(box.min == box.max ? std::nullopt : std::optional(box)),
                            [](const Amounts& all) {
                                return gd::dictionary_of({{"voxels", totals_of(all)}});
                            });
                    });
                });
    info.method(
        "hash", {{"centre", Vec3()}, {"radius", 0.0}},
        "Text that is equal on every machine for equal ground, in a sphere or everywhere. "
        "Empty if a client has yet to get that ground.",
        [](WorldNode& node, WorldPos centre, double radius) {
            const Result<World*> world = node.world();
            const Result<std::uint64_t> hash = !world       ? world.error()
                                               : radius > 0 ? (*world)->hash({centre, radius})
                                                            : (*world)->hash();
            return hash ? gd::String::num_uint64(static_cast<std::int64_t>(*hash), 16).lpad(16, "0")
                        : gd::String();
        });
    info.method(
        "plants", {"box", {"type", ""}},
        "Replies with the [code]plants[/code] in a box, each with a [code]type[/code] and a "
        "[code]transform[/code].",
        [](WorldNode& node, const Bounds& box, const std::string& type) {
            return node.with_world([&](const World& world) {
                const auto one = [&](const Plant& it) {
                    return gd::dictionary_of(
                        {{"type",
                          world.volume(it.id.volume)->def().foliage.at(it.id.type.value - 1).name},
                         {"transform",
                          gd::transform_of({it.position, it.rotation}, Vec3{1, 1, 1} * it.scale)}});
                };
                return reply_of(world.plants(box, type), [&](const auto& all) {
                    return gd::dictionary_of({{"plants", gd::array_of(all, one)}});
                });
            });
        });
    info.method("loads_in", {"box"},
                "Replies with the [code]loads[/code] in a box as far as they are solved, and has "
                "the rest solved.",
                [](WorldNode& node, const Bounds& box) {
                    return node.with_world([&](const World& world) {
                        const Result<> asked = world.structure().survey(box);
                        const auto one = [&](const Load& it) { return describe_load(node, it); };
                        return reply_of(
                            asked ? world.structure().loads_in(box) : asked.error(),
                            [&](const auto& all) {
                                return gd::dictionary_of({{"loads", gd::array_of(all, one)}});
                            });
                    });
                });
    info.method("get_fragments", {}, "The RigidBody3D of each part that has broken off.",
                [](WorldNode& node) {
                    gd::Array bodies;
                    const Result<World*> world = node.world();
                    for (const Fragment& fragment :
                         world ? (*world)->fragments() : std::vector<Fragment>()) {
                        if (const gd::Node body = node.node_of(fragment.id)) bodies.append(body);
                    }
                    return bodies;
                });
    info.method("stats", {},
                "Replies with [code]pieces[/code] and [code]triangles[/code]; whether it is still "
                "[code]meshing[/code]; whether anything is [code]unsaved[/code]; whether "
                "loose ground is [code]sliding[/code]; the [code]save_path[/code] "
                "in use; and the [code]seconds[/code] that its last frame took.",
                [](WorldNode& node) {
                    return node.with_world([&](const World& world) {
                        const WorldStats stats = world.stats();
                        return success(gd::dictionary_of({{"pieces", stats.pieces},
                                                          {"triangles", stats.triangles},
                                                          {"meshing", node.stage()->is_meshing()},
                                                          {"unsaved", stats.unsaved},
                                                          {"sliding", stats.sliding},
                                                          {"save_path", node.stage()->save_path()},
                                                          {"seconds", node.frame_seconds()}}));
                    });
                });
}

}  // namespace

void describe_queries(ClassInfo& world) {
    describe_casts(world);
    describe_points(world);
    describe_regions(world);
}

}  // namespace karst::godot
