#include "volume/protected_regions.hpp"

#include "core/bounds.hpp"
#include "core/checks.hpp"
#include "core/maths.hpp"
#include "save/format.hpp"

namespace karst::detail {
namespace {

const std::string regions_key = "regions";

Result<> check_region(const ProtectedRegion& region) {
    Checks checks;
    checks.name("its name", region.name)
        .position("its centre", region.box.centre)
        .size("its size", region.box.size)
        .rotation("its rotation", region.box.rotation);
    if (!checks.failed()) return {};
    return within("protected region " + in_quotes(region.name), checks.error());
}

Error too_many_regions() {
    return {ErrorCode::too_large, "a world may have " +
                                      std::to_string(ProtectedRegion::max_regions) +
                                      " protected regions at most"};
}

Error is_protected(const std::string& name) {
    return {ErrorCode::not_allowed, "region " + in_quotes(name) + " is protected"};
}

double distance_to_box(const Transform& place, Vec3 size, WorldPos point) {
    const Vec3 at = place.to_local(point);
    const auto gap = [](double along, double edge) {
        return std::max(std::abs(along) - edge / 2, 0.0);
    };
    return length({gap(at.x, size.x), gap(at.y, size.y), gap(at.z, size.z)});
}

}  // namespace

ProtectedRegions::Entry::Entry(const Box& of) : box(of), place{of.centre, unit(of.rotation)} {
    const Vec3 half = turned_extent(place.rotation, box.size / 2);
    bounds = {box.centre - half, box.centre + half};
}

bool ProtectedRegions::Entry::holds(const Frame& frame, VoxelPos voxel) const {
    return distance_to_box(place, box.size, frame.to_world(centre_of(voxel))) < frame.voxel_size();
}

bool ProtectedRegions::Entry::holds_any(const Frame& frame, ChunkPos position,
                                        const ChunkBits& voxels) const {
    const VoxelPos first = voxels_of(position).min;
    bool has_any = false;
    voxels.for_each(
        [&](std::size_t i) { has_any = has_any || holds(frame, first + offset_in_chunk(i)); });
    return has_any;
}

Result<> ProtectedRegions::define(std::span<const ProtectedRegion> layout) {
    if (layout.size() > ProtectedRegion::max_regions) return too_many_regions();
    for (const ProtectedRegion& region : layout) {
        if (auto checked = check_region(region); !checked) return checked;
        if (!entries_.try_emplace(region.name, region.box).second)
            return Error{.message = "two protected regions are called " + in_quotes(region.name)};
        in_layout_.insert(region.name);
    }
    return {};
}

Result<> ProtectedRegions::load(const SavedState& saved) {
    const auto found = saved.find(regions_key);
    if (found == saved.end()) return {};
    ByteReader in(found->second);
    for (const ProtectedRegion& region : read_regions(in)) {
        if (!check_region(region)) in.fail();
        entries_.insert_or_assign(region.name, Entry(region.box)).first->second.is_added = true;
    }
    for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
        const std::string name = in.text();
        if (!in_layout_.contains(name)) continue;
        entries_.erase(name);
        removed_.insert(name);
    }
    return in.done() ? Result<>{} : damaged_save("its protected regions cannot be read");
}

Result<> ProtectedRegions::add(const ProtectedRegion& region) {
    if (auto checked = check_region(region); !checked) return checked;
    if (entries_.size() >= ProtectedRegion::max_regions && !entries_.contains(region.name))
        return too_many_regions();
    entries_.insert_or_assign(region.name, Entry(region.box)).first->second.is_added = true;
    removed_.erase(region.name);
    save();
    return {};
}

Result<> ProtectedRegions::remove(std::string_view name) {
    const auto found = entries_.find(name);
    if (found == entries_.end())
        return Error{ErrorCode::not_found, "there is no protected region " + in_quotes(name)};
    if (in_layout_.contains(found->first)) removed_.insert(found->first);
    entries_.erase(found);
    save();
    return {};
}

std::vector<ProtectedRegion> ProtectedRegions::all() const {
    std::vector<ProtectedRegion> regions;
    regions.reserve(entries_.size());
    for (const auto& [name, entry] : entries_) regions.push_back({name, entry.box});
    return regions;
}

Result<> ProtectedRegions::check_changes(const VolumeState& volume,
                                         const ChunkChanges& record) const {
    if (entries_.empty() || record.empty()) return {};
    const Frame& frame = volume.frame();
    const Bounds whole = frame.to_world(box_around(record).grown(1));
    for (const auto& [name, entry] : entries_) {
        if (!bounds_meet(whole, entry.bounds)) continue;
        for (const ChangedChunk& change : record) {
            if (bounds_meet(frame.to_world(change.box.grown(1)), entry.bounds) &&
                entry.holds_any(frame, change.position, change.differences()))
                return is_protected(name);
        }
    }
    return {};
}

Result<> ProtectedRegions::check_rock(const VolumeState& volume) const {
    const Frame& frame = volume.frame();
    const Bounds whole = frame.to_world(volume.extent());
    for (const auto& named : entries_) {
        const Entry& entry = named.second;
        if (!bounds_meet(whole, entry.bounds)) continue;
        const VoxelBox part = frame.to_voxels(entry.bounds).grown(1) & volume.bounds();
        const Result<PinnedVoxels> voxels = volume.pin(part);
        if (!voxels) return voxels.error();
        bool is_held = false;
        chunks_of(part).descend(
            [&](const ChunkBox& box) {
                return !is_held && volume.side(voxels_of(box)) != Side::air;
            },
            [&](ChunkPos at) {
                is_held =
                    entry.holds_any(frame, at, ChunkBits::of_signs(voxels->chunk(at)->distance));
            });
        if (is_held) return is_protected(named.first);
    }
    return {};
}

Result<> ProtectedRegions::check_sphere(const Sphere& sphere) const {
    for (const auto& [name, entry] : entries_) {
        if (distance_to_box(entry.place, entry.box.size, sphere.centre) <= sphere.radius)
            return is_protected(name);
    }
    return {};
}

ChunkBits ProtectedRegions::voxels_in(const Frame& frame, ChunkPos position) const {
    ChunkBits held;
    const VoxelBox chunk = voxels_of(position);
    const Bounds whole = frame.to_world(chunk.grown(1));
    for (const auto& named : entries_) {
        const Entry& entry = named.second;
        if (!bounds_meet(whole, entry.bounds)) continue;
        (frame.to_voxels(entry.bounds).grown(2) & chunk).for_each([&](VoxelPos voxel) {
            if (entry.holds(frame, voxel)) held.add(index_in_chunk(voxel));
        });
    }
    return held;
}

void ProtectedRegions::save() const {
    std::vector<ProtectedRegion> added;
    for (const auto& [name, entry] : entries_) {
        if (entry.is_added) added.push_back({name, entry.box});
    }
    if (added.empty() && removed_.empty()) return write_(regions_key, {});
    ByteWriter out;
    write_regions(out, added);
    out.natural(removed_.size());
    for (const std::string& name : removed_) out.text(name);
    write_(regions_key, out.take());
}

void write_regions(ByteWriter& out, std::span<const ProtectedRegion> regions) {
    out.natural(regions.size());
    for (const auto& [name, box] : regions) {
        out.text(name).real(box.centre.x).real(box.centre.y).real(box.centre.z);
        out.real(box.size.x).real(box.size.y).real(box.size.z);
        out.real(box.rotation.x).real(box.rotation.y).real(box.rotation.z).real(box.rotation.w);
    }
}

std::vector<ProtectedRegion> read_regions(ByteReader& in) {
    std::vector<ProtectedRegion> regions;
    for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
        regions.push_back({in.text(),
                           {{in.real(), in.real(), in.real()},
                            {in.real(), in.real(), in.real()},
                            {in.real(), in.real(), in.real(), in.real()}}});
    }
    return regions;
}

}  // namespace karst::detail
