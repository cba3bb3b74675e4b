#include "rules/erosion_job.hpp"

#include "core/checks.hpp"
#include "erosion/runoff.hpp"
#include "erosion/slump.hpp"
#include "volume/neighbours.hpp"

namespace karst::detail {
namespace {

Vec3 up_in(const Frame& frame) { return frame.transform().rotation.inverse() * Vec3{.y = 1}; }

std::array<float, 2> tilt_of(const Frame& frame) {
    const Vec3 up = up_in(frame);
    return {static_cast<float>(up.x / up.y), static_cast<float>(up.z / up.y)};
}

Result<> check_erosion(const ErosionOptions& options, const VolumeView& volume) {
    constexpr double cosine_of_45 = 0.707;
    Result<> checked =
        Checks()
            .range("the depth", options.depth, 0, 1000 * volume.frame().voxel_size(), "m")
            .length("the spacing", options.spacing)
            .range("the sediment", options.sediment, 0, 1)
            .range("the angle", options.angle.value_or(45), 5, 85, "degrees")
            .that(options.depth > 0 || options.angle, "an erosion needs a depth or an angle")
            .result();
    if (!checked) return checked;
    if (auto region = options.region ? check(*options.region) : Result<>{}; !region) return region;
    if (!volume.traits().is_editable || volume.traits().is_object)
        return Error{ErrorCode::not_allowed, "objects and fragments do not erode"};
    if (up_in(volume.frame()).y < cosine_of_45) {
        return Error{ErrorCode::not_allowed, "volume " + in_quotes(volume.name()) +
                                                 " leans by over 45 degrees; use a brush on it"};
    }
    if (options.material.empty()) return {};
    const Result<MaterialId> id = volume.palette().require(options.material);
    if (!id) return id.error();
    if (!volume.palette().is_bedrock(id->value)) return {};
    return Error{ErrorCode::not_allowed,
                 "material " + in_quotes(options.material) + " is bedrock, which no edit places"};
}

/// The columns that may change, and around a region some that may not.
Result<VoxelBox> area_to_erode(const VolumeView& volume, std::optional<Bounds> region) {
    const VoxelBox room = volume.base().room();
    if (room.empty()) return room;
    VoxelBox area = room;
    int rim = 0;
    if (region) {
        const Bounds whole = volume.frame().to_world(room);
        region->min.y = whole.min.y;
        region->max.y = whole.max.y;
        area = volume.frame().to_voxels(*region).grown(2) & room;
        area.min.y = room.min.y;
        area.max.y = room.max.y;
        rim = 6;
        if (area.empty())
            return Error{.message = "the region misses volume " + in_quotes(volume.name())};
    }
    const double width = std::max(area.size().x - rim, 1);
    const double depth = std::max(area.size().z - rim, 1);
    if (width * depth <= ErosionOptions::max_columns &&
        std::max(width, depth) <= ErosionOptions::max_side)
        return area;
    return Error{ErrorCode::too_large,
                 "the ground to erode is " + text_of(width) + " by " + text_of(depth) +
                     " voxels, and the limit is " + std::to_string(ErosionOptions::max_columns) +
                     " columns, with " + std::to_string(ErosionOptions::max_side) +
                     " along a side; give a " + (region ? "smaller " : "") + "region"};
}

}  // namespace

Result<std::shared_ptr<ErosionJob>> ErosionJob::begin(const VolumeSet& volumes, VolumeId volume,
                                                      const ErosionOptions& options) {
    if (auto found = volumes.require(volume); !found) return found.error();
    if (auto checked = check_erosion(options, volumes[volume]); !checked) return checked.error();
    const Result<VoxelBox> area = area_to_erode(volumes[volume], options.region);
    if (!area) return area.error();
    return std::make_shared<ErosionJob>(volumes, volumes[volume], options, *area);
}

ErosionJob::ErosionJob(const VolumeSet& volumes, const VolumeView& volume,
                       const ErosionOptions& options, const VoxelBox& area)
    : volume_(volume.snapshot()),
      region_(options.region),
      area_(area),
      sediment_(volume.palette().find(options.material).value),
      top_(area.size().x, area.size().z, tilt_of(volume.frame())),
      field_(*top_.field()) {
    if (area.empty()) return;
    for (const VolumeView* other : neighbours_of(volumes.finder(), volume, area.grown(1))) {
        if (other->traits().has_cut_sides)
            neighbours_.push_back({other->frame(), other->base().room()});
    }
    const double size = volume.frame().voxel_size();
    const auto slope =
        options.angle
            ? static_cast<float>(sin_degrees(*options.angle) / cos_degrees(*options.angle))
            : 1.0F;
    const WaterErosion water{static_cast<float>(options.depth / size),
                             static_cast<float>(options.spacing / size),
                             static_cast<float>(options.sediment), options.seed};

    stages_.add(1, 20.0 * static_cast<double>(field_.size()), [this](int) { top_.allocate(); });
    add_chunk_columns(area, 40'000, &ErosionJob::find_tops);
    top_.add_reach(stages_, slope, water.depth * WaterErosion::deepest);
    add_chunk_columns(area, 60'000, &ErosionJob::look_under);
    top_.add_limits(stages_, static_cast<float>(area.max.y - 1));
    if (options.angle) add_slumping(stages_, top_.field(), slope);
    if (water.depth > 0) add_water_erosion(stages_, top_.field(), water);
    add_chunk_columns(area.grown(band), 200'000, &ErosionJob::write);
    stages_.add(1, 1, [this](int) {
        std::ranges::sort(changes_, {}, &ChangedChunk::position);
        top_.release();
    });
}

void ErosionJob::add_chunk_columns(const VoxelBox& box, double cost, ColumnWork work) {
    const ChunkBox chunks = chunks_of(box);
    const int width = chunks.size().x;
    stages_.add(width * chunks.size().z, cost, [=, this](int turn) {
        if (failure_) return;
        VoxelBox columns = voxels_of(chunks.min + ChunkPos{turn % width, 0, turn / width});
        columns.min.y = box.min.y;
        columns.max.y = box.max.y;
        if (Result<> done = (this->*work)(columns & box); !done) failure_ = done.error();
    });
}

Result<bool> ErosionJob::step() {
    constexpr double nanoseconds = 2e6;
    const std::lock_guard lock(stepping_);
    if (is_cancelled_) return Error{ErrorCode::not_allowed, "the erosion was cancelled"};
    if (!failure_) stages_.run(nanoseconds);
    if (failure_) return *failure_;
    progress_ = stages_.progress();
    return !stages_.is_done();
}

Result<> ErosionJob::run() {
    Result<bool> has_more = true;
    while (has_more && *has_more) has_more = step();
    return has_more ? Result<>{} : has_more.error();
}

}  // namespace karst::detail
