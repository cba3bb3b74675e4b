#include "nodes/region_copies.hpp"

#include "nodes/world_node.hpp"

namespace karst::godot {
namespace {

gd::Dictionary copy_region(WorldNode& node, const Bounds& box, const gd::Dictionary& given) {
    gd::Node volume;
    Options options(given);
    if (const Result<> read = options.read("volume", volume).finish(); !read) return reply_of(read);
    return node.with_world([&](const World& world) {
        const VolumeId id = node.id_of(volume);
        if (volume && !id)
            return reply_of(Error{ErrorCode::not_found, "the world lacks that volume"});
        return reply_of(world.copy_region(box, id), [](const RegionCopy& copy) {
            const auto object = gd::make(CopyObject::class_name).as<gd::RefCounted>();
            Instance::of<CopyObject>(object)->copy = copy;
            return gd::dictionary_of({{"copy", object}});
        });
    });
}

gd::ArrayMesh array_mesh_of(const Surface& surface) {
    auto mesh = gd::make<gd::ArrayMesh>();
    if (surface.indices.empty()) return mesh;
    std::vector<gd::Vector3> positions;
    positions.reserve(surface.positions.size());
    for (const WorldPos& position : surface.positions) positions.push_back(gd::narrowed(position));
    // Godot's triangles run clockwise.
    const std::vector<std::uint32_t> indices(surface.indices.rbegin(), surface.indices.rend());
    const gd::Array arrays;
    arrays.resize(gd::Mesh::ARRAY_MAX);
    arrays.set(gd::Mesh::ARRAY_VERTEX, gd::packed<gd::PackedVector3Array>(positions));
    arrays.set(gd::Mesh::ARRAY_NORMAL, gd::packed<gd::PackedVector3Array>(surface.normals));
    arrays.set(gd::Mesh::ARRAY_INDEX, gd::packed<gd::PackedInt32Array>(indices));
    mesh.add_surface_from_arrays(gd::Mesh::PRIMITIVE_TRIANGLES, arrays);
    return mesh;
}

}  // namespace

void describe_region_copies(ClassList& classes, ClassInfo& world) {
    ClassInfo& info = classes.add<CopyObject>(
        CopyObject::class_name, "RefCounted",
        "The rock and the air of a box, for [method KarstWorld.paste] in any world.",
        "It comes from [method KarstWorld.copy_region], or from [method from_stamp].");
    info.method("get_size", {}, "The edges of its box, in metres.",
                [](CopyObject& object) { return object.copy.size(); });
    info.method("get_material_names", {}, "Those that a volume needs to take it.",
                [](CopyObject& object) { return object.copy.materials(); });
    info.method("surface", {{"cells", 48}},
                "Replies with a [code]mesh[/code] of its rock around the origin, for a preview. "
                "That has 2 to 200 [param cells] along the longest edge.",
                [](CopyObject& object, int cells) {
                    return reply_of(object.copy.surface(cells), [](const Surface& surface) {
                        return gd::dictionary_of({{"mesh", array_mesh_of(surface)}});
                    });
                });
    info.method("to_stamp", {}, "Replies with the [code]bytes[/code] of a .stamp file.",
                [](CopyObject& object) {
                    return reply_of(object.copy.to_stamp(), [](const Bytes& bytes) {
                        return gd::dictionary_of({{"bytes", bytes}});
                    });
                });
    info.method("from_stamp", {"bytes"}, "Makes it what the bytes of a .stamp file hold.",
                [](CopyObject& object, const Bytes& bytes) {
                    const Result<RegionCopy> read = RegionCopy::from_stamp(bytes);
                    if (read) object.copy = *read;
                    return read ? success() : reply_of(read.error());
                });
    world.method("copy_region", {"box", {"options", gd::Dictionary()}},
                 "Replies with a [KarstRegionCopy] of the ground in a box, as [code]copy[/code]. "
                 "With the option [code]volume[/code] it copies that node alone.",
                 copy_region);
}

}  // namespace karst::godot
