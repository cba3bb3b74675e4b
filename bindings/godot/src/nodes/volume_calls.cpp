#include "nodes/volume_calls.hpp"

namespace karst::godot {
namespace {

TileId tile_in(const Volume& volume, gd::Vector2i square) {
    for (const Tile& tile : volume.tiles()) {
        if (tile.x == square.x && tile.z == square.y) return tile.id;
    }
    return {};
}

template <class Change>
gd::Dictionary change_tiles(VolumeNode& node, const Change& change) {
    return change_volume(node, [&](World& world, const Volume& volume) {
        EditResult amounts;
        const auto done = change(world, volume, &amounts);
        node.sculpting.keep_tiles(world);
        return done ? reply_of(Result<EditResult>(amounts)) : reply_of(done.error());
    });
}

VoxelRange range_of(gd::Vector3i first, gd::Vector3i size) {
    return {{first.x, first.y, first.z}, {size.x, size.y, size.z}};
}

void describe_voxels(ClassInfo& info) {
    info.method("voxel_at", {"point"}, "Replies with the [code]voxel[/code] that holds a point.",
                [](VolumeNode& node, WorldPos point) {
                    return with_volume(node, [&](World& world, const Volume& volume) {
                        return reply_of(world.voxel_grid(volume.id()), [&](const VoxelGrid& grid) {
                            const auto [x, y, z] = grid.index_at(point);
                            return gd::dictionary_of({{"voxel", gd::Vector3i{x, y, z}}});
                        });
                    });
                });
    info.method(
        "read_voxels", {"first", "size"},
        "Replies with [code]distances[/code] in metres, negative in rock, and "
        "[code]materials[/code], which count through the palette from 1. Both run along X, then "
        "Y, then Z.",
        [](VolumeNode& node, gd::Vector3i first, gd::Vector3i size) {
            return with_volume(node, [&](World& world, const Volume& volume) {
                return reply_of(
                    world.read_voxels(volume.id(), range_of(first, size)),
                    [](const VoxelData& read) {
                        return gd::dictionary_of(
                            {{"distances", gd::packed<gd::PackedFloat32Array>(read.distances)},
                             {"materials", gd::packed<gd::PackedByteArray>(read.materials)}});
                    });
            });
        });
    info.method("write_voxels", {"first", "size", "distances", "materials"},
                "Replaces a box of voxels, as one edit. See [method read_voxels].",
                [](VolumeNode& node, gd::Vector3i first, gd::Vector3i size,
                   const gd::PackedFloat32Array& distances, const gd::PackedByteArray& materials) {
                    return change_volume(node, [&](World& world, const Volume& volume) {
                        return reply_of(world.write_voxels(
                            volume.id(), {range_of(first, size), gd::unpacked<float>(distances),
                                          gd::unpacked<MaterialId>(materials)}));
                    });
                });
    info.method("export_edits", {}, "Replies with all its changes as [code]edits[/code].",
                [](VolumeNode& node) {
                    return with_volume(node, [](World& world, const Volume& volume) {
                        return reply_of(world.export_edits(volume.id()), [](const Bytes& edits) {
                            return gd::dictionary_of({{"edits", edits}});
                        });
                    });
                });
    info.method("import_edits", {"edits"}, "Replaces its changes with exported ones.",
                [](VolumeNode& node, const Bytes& edits) {
                    return change_volume(node, [&](World& world, const Volume& volume) {
                        return reply_of(world.import_edits(volume.id(), edits));
                    });
                });
    info.method("reset", {}, "Takes out every edit that was made in the game.",
                [](VolumeNode& node) {
                    return change_volume(node, [](World& world, const Volume& volume) {
                        return reply_of(world.reset(volume.id()));
                    });
                });
}

void describe_bodies(ClassInfo& info) {
    info.method("release", {}, "Makes an object a rigid body.", [](VolumeNode& node) {
        return change_volume(node, [](World& world, const Volume& volume) {
            return reply_of(world.release(volume.id()));
        });
    });
    info.method("hold", {}, "Keeps an object in place until [method release].",
                [](VolumeNode& node) {
                    return change_volume(node, [](World& world, const Volume& volume) {
                        return reply_of(world.hold(volume.id()));
                    });
                });
}

void describe_tiles(ClassInfo& info) {
    info.method(
        "tile_at", {"point"},
        "Replies with the [code]square[/code] of the grid of tiles that a point is over, and "
        "[code]exists[/code].",
        [](VolumeNode& node, WorldPos point) {
            return with_volume(node, [&](World& /*world*/, const Volume& volume) {
                return reply_of(volume.tile_at(point), [](const Tile& tile) {
                    return gd::dictionary_of(
                        {{"square", gd::Vector2i{tile.x, tile.z}}, {"exists", bool{tile.id}}});
                });
            });
        });
    info.method("add_tile", {"square"}, "Gives a square ground. It is an edit.",
                [](VolumeNode& node, gd::Vector2i square) {
                    return change_tiles(
                        node, [&](World& world, const Volume& it, EditResult* done) {
                            return world.add_tile(it.id(), square.x, square.y, done);
                        });
                });
    info.method("remove_tile", {"square"}, "Removes a tile with its edits.",
                [](VolumeNode& node, gd::Vector2i square) {
                    return change_tiles(
                        node, [&](World& world, const Volume& it, EditResult* done) {
                            return world.remove_tile(it.id(), tile_in(it, square), done);
                        });
                });
    info.method("move_tile", {"from", "to"}, "Moves a tile with its edits.",
                [](VolumeNode& node, gd::Vector2i from, gd::Vector2i to) {
                    return change_tiles(
                        node, [&](World& world, const Volume& it, EditResult* done) {
                            return world.move_tile(it.id(), tile_in(it, from), to.x, to.y, done);
                        });
                });
}

}  // namespace

void describe_volume_calls(ClassInfo& volume, ClassInfo& terrain) {
    volume.method("get_world", {}, "The world above it, or null.",
                  [](VolumeNode& node) { return node.world(); });
    volume.method("get_material_names", {}, "Those of its palette, in order.",
                  [](VolumeNode& node) {
                      std::vector<std::string> names;
                      with_volume(node, [&](World& /*world*/, const Volume& it) {
                          for (const MaterialDef& material : it.materials())
                              names.push_back(material.name);
                          return gd::Dictionary();
                      });
                      return names;
                  });
    describe_voxels(volume);
    describe_bodies(volume);
    describe_tiles(terrain);
}

}  // namespace karst::godot
