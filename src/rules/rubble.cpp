#include "rules/rubble.hpp"

#include <algorithm>

#include "bodies/body_shape.hpp"
#include "core/hash.hpp"
#include "core/maths.hpp"
#include "edit/edited_field.hpp"
#include "volume/covered_rock.hpp"
#include "volume/grains.hpp"

namespace karst::detail {
namespace {

// A lump has one chunk of its own voxels, whatever its size, so each costs the same.
constexpr double max_lump_radius = chunk_side / 2.0 - band;
constexpr int least_lump_voxels = 32;
constexpr int tries_for_each_lump = 6;

class RubbleRandom {
public:
    explicit RubbleRandom(VoxelPos seed)
        : state_(combine(combine(combine(0, seed.x), seed.y), seed.z)) {}

    std::uint64_t next() { return state_ = combine(state_, 1); }
    double between(double low, double high) {
        return low + (high - low) * (static_cast<double>(next() >> 11) * 0x1p-53);
    }
    Vec3 offset(double most) {
        return {between(-most, most), between(-most, most), between(-most, most)};
    }

private:
    std::uint64_t state_;
};

/// A turned box with its corners knocked off, within a ball.
class LumpShape {
public:
    LumpShape(double radius, RubbleRandom& random) : radius_(radius) {
        const Vec3 axis = random.offset(1);
        const Rotation turn = unit({axis.x, axis.y, axis.z, random.between(0.1, 1)});
        for (int i = 0; i < 14; ++i) {
            const double sign = i % 2 * 2 - 1;
            const Vec3 way =
                i < 6 ? Vec3{i / 2 == 0 ? sign : 0, i / 2 == 1 ? sign : 0, i / 2 == 2 ? sign : 0}
                      : Vec3{sign, (i & 2) - 1.0, (i & 4) / 2.0 - 1};
            planes_[i].normal = turn * normalized(way + random.offset(0.2));
            planes_[i].offset =
                radius * (i < 6 ? random.between(0.5, 0.8) : random.between(0.75, 1));
        }
    }

    double distance(Vec3 place) const {
        double most = length(place) - radius_;
        for (const auto& [normal, offset] : planes_)
            most = std::max(most, dot(normal, place) - offset);
        return most;
    }

private:
    struct Plane {
        Vec3 normal;
        double offset = 0;
    };

    double radius_;
    std::array<Plane, 14> planes_;
};

/// In the grid's voxels, at a point at least half of one inside its box.
double distance_between_voxels(const Grid& grid, Vec3 point) {
    const VoxelPos first = voxel_at(point - Vec3{0.5, 0.5, 0.5});
    const Vec3 share = point - centre_of(first);
    const auto mix = [](double a, double b, double t) { return a + (b - a) * t; };
    const auto row = [&](int y, int z) {
        const Steps* const at = grid.distance() + grid.box().index(first + VoxelPos{0, y, z});
        return mix(to_voxels(at[0]), to_voxels(at[1]), share.x);
    };
    return mix(mix(row(0, 0), row(1, 0), share.y), mix(row(0, 1), row(1, 1), share.y), share.z);
}

/// Where a lump's chunk lies in its parent.
struct LumpPlace {
    VoxelPos voxel;  ///< The chunk's middle is in it, and on a corner of the chunk's own voxels.
    int fineness = 1;

    Vec3 in_parent(Vec3 own) const {
        const int shift = fineness / 2 - chunk_side / 2;
        return corner_of(voxel) + (own + corner_of(VoxelPos{} + shift)) / fineness;
    }
    Vec3 middle() const { return in_parent(corner_of(VoxelPos{} + chunk_side / 2)); }
    /// With a voxel around it to interpolate from.
    VoxelBox box() const { return VoxelBox::of(voxel).grown(chunk_side / 2 / fineness + 2); }
};

/// Cuts lumps from what a blast takes out of one volume.
class RubbleSource {
public:
    RubbleSource(const VolumeState& volume, const ChunkChanges& record)
        : volume_(&volume), record_(&record) {}

    /// Leaves out the voxels that another volume's rock counts in place of.
    Result<> survey(const VolumeSet& volumes) {
        const PinnedVoxels before(*volume_);
        for (const auto& [position, opened] : opened_by(*record_)) {
            const VoxelBox box = voxels_of(position);
            if (auto pinned = before.pin(box); !pinned) return pinned;
            ChunkBits rock = opened;
            if (can_slide(*volume_))
                rock = rock - grains_in(*before.chunk(position), volume_->palette());
            for (const VolumeView* cover : covers_of(volumes.finder(), *volume_, box)) {
                const Result<ChunkBits> covered =
                    covered_by(PinnedVoxels(*cover), VoxelMap(volume_->frame(), cover->frame()),
                               position, rock);
                if (!covered) return covered.error();
                rock = rock - *covered;
            }
            rock_.add(position, rock);
        }
        count_ = rock_.count();
        return {};
    }

    bool is_empty() const { return count_ == 0; }
    const VolumeState& volume() const { return *volume_; }

    VoxelPos any_voxel(RubbleRandom& random) const {
        auto left = static_cast<std::int64_t>(random.next() % static_cast<std::uint64_t>(count_));
        auto chunk = rock_.begin();
        for (; left >= chunk->second.count(); ++chunk) left -= chunk->second.count();
        VoxelPos found = voxels_of(chunk->first).min;
        chunk->second.for_each([&](std::size_t i) {
            if (left-- == 0) found = found + offset_in_chunk(i);
        });
        return found;
    }

    /// Null if too little of the shape is blasted rock.
    Result<std::shared_ptr<FallenPart>> cut(const LumpPlace& place, const LumpShape& shape) const {
        const PinnedVoxels field(*volume_);
        if (auto pinned = field.pin(place.box()); !pinned) return pinned.error();
        Grid before, after;
        before.reset(place.box());
        field.read(before.view());
        after.reset(place.box());
        EditedField(field, *record_).read(after.view());
        const std::shared_ptr<Chunk> lump = sample(place, shape, before, after);
        const ChunkBits rock = keep_one_part(*lump);
        const std::int64_t least = volume_->def().collapse.fragments.min_voxels;
        if (rock.count() < std::max<std::int64_t>(least, least_lump_voxels))
            return std::shared_ptr<FallenPart>();

        Moments moments;
        rock.for_each([&](std::size_t i) {
            moments.add(centre_of(offset_in_chunk(i)),
                        volume_->palette()[{lump->material[i]}].density);
        });
        const VoxelBox box = voxels_of(ChunkPos{});
        const std::shared_ptr<const Base> pristine = pristine_of(place);
        auto fall = std::make_shared<FallenPart>();
        fall->fragment.parent = volume_->id();
        fall->rock = FragmentBase::cut(
            {{{}, lump}}, box, Frame({}, corner_of(box.size()), 1).bounds(), pristine.get());
        fall->middle = place.middle();
        fall->size = box.size();
        fall->fineness = place.fineness;
        fall->centre = place.in_parent(moments.first / moments.weight);
        fall->is_rubble = true;
        return fall;
    }

private:
    std::shared_ptr<Chunk> sample(const LumpPlace& place, const LumpShape& shape,
                                  const Grid& before, const Grid& after) const {
        // In its own voxels, so that it does not begin in touch with what is left.
        constexpr double clearance = 0.3;
        std::shared_ptr<Chunk> lump = make_blank_chunk();
        for (std::size_t i = 0; i < chunk_voxels; ++i) {
            const Vec3 own = centre_of(offset_in_chunk(i));
            const Vec3 point = place.in_parent(own);
            const VoxelPos voxel = voxel_at(point);
            double distance = shape.distance(own - corner_of(VoxelPos{} + chunk_side / 2));
            if (distance < band) {
                distance =
                    std::max({distance, distance_between_voxels(before, point) * place.fineness,
                              clearance - distance_between_voxels(after, point) * place.fineness});
            }
            if (distance < 0 && !rock_[chunk_of(voxel)].has(index_in_chunk(voxel))) distance = 0.5;
            lump->distance[i] = to_steps(static_cast<float>(distance));
            lump->material[i] = lump->distance[i] < 0 ? before.material()[before.box().index(voxel)]
                                                      : std::uint8_t{0};
        }
        return lump;
    }

    /// Makes air of all but the largest part, and gives that.
    static ChunkBits keep_one_part(Chunk& lump) {
        const ChunkBits rock = ChunkBits::of_signs(lump.distance);
        ChunkBits largest;
        for (ChunkBits left = rock; left.any();) {
            const ChunkBits part = left.first().flooded(left);
            if (part.count() > largest.count()) largest = part;
            left = left - part;
        }
        (rock - largest).for_each([&](std::size_t i) {
            lump.distance[i] = steps_per_voxel / 2;
            lump.material[i] = 0;
        });
        return largest;
    }

    /// An object before any edit, in the lump's voxels, so that the lump keeps its outside.
    std::shared_ptr<const Base> pristine_of(const LumpPlace& place) const {
        if (!volume_->appearance()) return nullptr;
        Grid whole;
        whole.reset(place.box());
        volume_->base().pristine().sample(whole.view());
        const std::uint8_t fill = volume_->palette().find(volume_->def().fill).value;
        const std::shared_ptr<Chunk> chunk = make_blank_chunk();
        for (std::size_t i = 0; i < chunk_voxels; ++i) {
            const Vec3 point = place.in_parent(centre_of(offset_in_chunk(i)));
            chunk->distance[i] = to_steps(
                static_cast<float>(distance_between_voxels(whole, point) * place.fineness));
            chunk->material[i] = chunk->distance[i] < 0 ? fill : std::uint8_t{0};
        }
        return std::make_shared<FragmentBase>(Sides::of(voxels_of(ChunkPos{})),
                                              FragmentBase::Chunks{{{}, chunk}});
    }

    const VolumeState* volume_;
    const ChunkChanges* record_;
    VoxelSet rock_;
    std::int64_t count_ = 0;
};

Result<std::vector<RubbleSource>> rubble_sources(const PlannedEdit& plan,
                                                 const VolumeSet& volumes) {
    std::vector<RubbleSource> sources;
    for (std::size_t i = 0; i < plan.edits.size(); ++i) {
        const VolumeState& volume = volumes[plan.edits[i].volume];
        if (!volume.traits().is_editable) continue;
        RubbleSource source(volume, plan.records[i]);
        if (auto surveyed = source.survey(volumes); !surveyed) return surveyed.error();
        if (!source.is_empty()) sources.push_back(std::move(source));
    }
    return sources;
}

}  // namespace

Result<Falls> rubble_of(const Explosion& explosion, const PlannedEdit& plan,
                        const VolumeSet& volumes) {
    Falls falls;
    if (explosion.rubble == 0) return falls;
    const Result<std::vector<RubbleSource>> sources = rubble_sources(plan, volumes);
    if (!sources) return sources.error();
    if (sources->empty()) return falls;
    RubbleRandom random(voxel_at(sources->front().volume().frame().to_voxels(explosion.centre)));
    std::vector<Sphere> taken;
    // The volumes take turns, so that a thin wall has its share beside the ground.
    for (int i = 0;
         i < explosion.rubble * tries_for_each_lump && std::ssize(falls) < explosion.rubble; ++i) {
        const RubbleSource& source = (*sources)[static_cast<std::size_t>(i) % sources->size()];
        const Frame& frame = source.volume().frame();
        const double voxel = frame.voxel_size();
        const double wanted = std::sqrt(explosion.radius) * random.between(0.17, 0.38) / voxel;
        // No voxel is under a millimetre.
        const double finest = std::clamp(voxel / 0.002, 1.0, 16.0);
        const LumpPlace place{source.any_voxel(random),
                              static_cast<int>(std::clamp(max_lump_radius / wanted, 1.0, finest))};
        const double radius = std::clamp(wanted * place.fineness, 3.0, max_lump_radius);
        const Sphere room{frame.to_world(place.middle()), radius / place.fineness * voxel};
        if (std::ranges::any_of(taken, [&](const Sphere& other) {
                return length(other.centre - room.centre) < other.radius + room.radius;
            }))
            continue;
        const Result<std::shared_ptr<FallenPart>> fall =
            source.cut(place, LumpShape(radius, random));
        if (!fall) return fall.error();
        if (!*fall) continue;
        (*fall)->parent = volumes.share(source.volume().id());
        // Upward too, or most of it would only hit the crater's floor.
        const Vec3 way = normalized(normalized(room.centre - explosion.centre) + Vec3{.y = 1.2});
        (*fall)->thrown = way * (explosion.speed * random.between(0.2, 0.7));
        taken.push_back(room);
        falls.push_back(*fall);
    }
    return falls;
}

}  // namespace karst::detail
