#include "smoke/spread.hpp"

#include <algorithm>
#include <cmath>
#include <karst/noise.hpp>

#include "core/hash.hpp"

namespace karst::detail {
namespace {

/// The longest that smoke takes to flow into an opening.
constexpr Millis longest_flow = 3000;

Millis fade_of(const SmokeDef& def) { return std::max<Millis>(to_millis(def.fade), 1); }

/// When a voxel begins to fade, as Spread::Voxel has it, if `share` of all do so before it.
std::int32_t onset(double share, Curve curve, std::span<const CurvePoint> points, double seconds,
                   const SmokeDef& def) {
    if (!points.empty())
        return static_cast<std::int32_t>(
            std::min(share * CurveWindow::parts, CurveWindow::parts - 1));
    const double part = curve == Curve::linear    ? share
                        : curve == Curve::ease_in ? std::sqrt(share)
                                                  : 1 - std::sqrt(1 - share);
    return static_cast<std::int32_t>(std::floor(
               part *
               static_cast<double>(std::max<Millis>(to_millis(seconds) - fade_of(def), 0)))) -
           static_cast<std::int32_t>(std::max<Millis>(fade_of(def) - to_millis(seconds), 0));
}

}  // namespace

Millis Schedule::dissipates_at(const SmokeDef& def) const {
    return std::min(stopped, started + to_millis(def.expansion) + to_millis(def.sustain));
}

SmokePhase Schedule::phase_at(const SmokeDef& def, Millis time) const {
    if (time < started) return SmokePhase::idle;
    if (time >= dissipates_at(def) + to_millis(def.dissipation)) return SmokePhase::finished;
    if (time >= dissipates_at(def)) return SmokePhase::dissipating;
    return time < started + to_millis(def.expansion) ? SmokePhase::expanding
                                                     : SmokePhase::sustained;
}

Spread::Moment::Moment(const SmokeDef& def, const Schedule& schedule, Millis time)
    : time_(time),
      grown_(time < schedule.started
                 ? -never
                 : std::min(time, schedule.dissipates_at(def)) - schedule.started),
      waned_(time < schedule.dissipates_at(def) ? -never : time - schedule.dissipates_at(def)),
      fade_(fade_of(def)) {
    if (!def.expansion_points.empty())
        growth_.emplace(def.expansion_points, to_millis(def.expansion), fade_, grown_, false);
    if (!def.dissipation_points.empty())
        clearing_.emplace(def.dissipation_points, to_millis(def.dissipation), fade_, waned_, true);
}

std::uint8_t Spread::Moment::density_of(const Voxel& voxel) const {
    const Millis come = growth_ ? growth_->time_above(voxel.comes) : grown_ - voxel.comes;
    const Millis gone = clearing_ ? clearing_->time_above(voxel.goes) : waned_ - voxel.goes;
    const Millis least =
        std::min({come, time_ - voxel.flows_in, fade_ - gone, fade_ + voxel.gives_way - time_});
    return least >= fade_
               ? std::uint8_t{UINT8_MAX}
               : static_cast<std::uint8_t>(std::max<Millis>(least, 0) * UINT8_MAX / fade_);
}

Millis Spread::memory_of(const SmokeDef& def) { return longest_flow + fade_of(def); }

Spread::Spread(Cause cause, std::span<const SmokePos> order, const SmokeDef& def,
               std::uint32_t seed, const Spread* before)
    : cause_(std::move(cause)), checksum_(checksum_of(order)) {
    voxels_.reserve(order.size());
    for (const SmokePos at : order) {
        const auto rank = static_cast<double>(voxels_.size());
        const double share = rank / static_cast<double>(order.size());
        const double turn =
            def.dissipates_by_noise
                ? std::clamp(0.5 + noise(~std::uint64_t{seed}, at.x / 3.7, at.y / 3.7, at.z / 3.7),
                             0.0, 1.0)
                : 1 - share;
        // By the smoke that there is, and not the room for it: a small room fills sooner.
        voxels_.push_back(
            {at, static_cast<std::uint8_t>(1 + 255 * share),
             onset(rank / def.max_voxels, def.expansion_curve, def.expansion_points, def.expansion,
                   def),
             onset(turn, def.dissipation_curve, def.dissipation_points, def.dissipation, def)});
    }
    index();
    if (before != nullptr) follow(*before, def);
}

const Spread::Voxel* Spread::find(SmokePos at) const {
    const std::uint32_t slot = box_.contains(at) ? slots_[box_.index(at)] : 0;
    return slot != 0 ? &voxels_[slot - 1] : nullptr;
}

void Spread::follow(const Spread& before, const SmokeDef& def) {
    std::vector<Voxel*> fresh;
    for (Voxel& voxel : voxels_) {
        const Voxel* old = before.find(voxel.at);
        if (old != nullptr && old->gives_way == never) {
            voxel.flows_in = old->flows_in;
        } else {
            fresh.push_back(&voxel);
        }
    }
    const Millis flow =
        std::min(longest_flow, 2 * to_millis(def.expansion) * std::ssize(fresh) / def.max_voxels);
    for (std::ptrdiff_t i = 0; i < std::ssize(fresh); ++i)
        fresh[i]->flows_in = cause_.since + flow * i / std::ssize(fresh);

    for (Voxel old : before.voxels_) {
        old.gives_way = std::min(old.gives_way, cause_.since);
        if (find(old.at) == nullptr && old.gives_way + fade_of(def) > cause_.since)
            voxels_.push_back(old);
    }
    index();
}

void Spread::index() {
    for (const Voxel& voxel : voxels_) box_ = box_ | SmokeBox::of(voxel.at);
    slots_.assign(static_cast<std::size_t>(box_.count()), 0);
    std::uint32_t slot = 0;
    for (const Voxel& voxel : voxels_) slots_[box_.index(voxel.at)] = ++slot;
}

std::uint32_t checksum_of(std::span<const SmokePos> order) {
    return static_cast<std::uint32_t>(hash_bytes(std::as_bytes(order)));
}

}  // namespace karst::detail
