#pragma once

#include <map>

#include "net/chunk_encoder.hpp"
#include "net/coarse_publisher.hpp"
#include "net/offer_cache.hpp"
#include "net/water_publisher.hpp"

namespace karst::detail {

/// What all clients that have one volume share. It lasts for as long as any does.
struct ServedVolume {
    ServedVolume(std::shared_ptr<const VolumeState> state, const bool& will_save)
        : volume(std::move(state)), cells(*volume), coarse(cells, will_save) {}

    std::shared_ptr<const VolumeState> volume;
    InterestCells cells;
    CoarsePublisher coarse;
};

/// The work that a server does once for all of its clients.
class ServedVolumes {
public:
    /// Edits so far, whose coarse chunks a reply waits for.
    using Awaited = std::vector<std::pair<std::weak_ptr<ServedVolume>, std::uint64_t>>;

    ServedVolumes(JobSystem* jobs, WaterSystem& of_world) : encoder(jobs), water(of_world) {}

    std::shared_ptr<ServedVolume> share(const std::shared_ptr<const VolumeState>& volume) {
        std::weak_ptr<ServedVolume>& known = volumes_[volume->id()];
        std::shared_ptr<ServedVolume> shared = known.lock();
        if (!shared) known = shared = std::make_shared<ServedVolume>(volume, will_save);
        return shared;
    }
    /// Null if no client has it.
    ServedVolume* find(VolumeId volume) const {
        const auto found = volumes_.find(volume);
        return found != volumes_.end() ? found->second.lock().get() : nullptr;
    }
    /// The same, for a change of its ground.
    ServedVolume* change(VolumeId volume) {
        ServedVolume* shared = find(volume);
        if (shared != nullptr) changing_.insert(volume);
        return shared;
    }
    void forget(VolumeId volume) {
        volumes_.erase(volume);
        offers.forget(volume);
    }

    void publish(double seconds, const Deadline& deadline) {
        std::erase_if(changing_, [&](VolumeId volume) {
            ServedVolume* shared = find(volume);
            if (shared != nullptr) shared->coarse.update(seconds, deadline);
            return shared == nullptr || shared->coarse.is_idle();
        });
    }
    Awaited hurry() {
        Awaited awaited;
        for (const VolumeId volume : changing_) {
            if (ServedVolume* shared = find(volume))
                awaited.emplace_back(volumes_[volume], shared->coarse.hurry());
        }
        return awaited;
    }
    static bool has_published(const Awaited& awaited) {
        return std::ranges::all_of(awaited, [](const auto& it) {
            const std::shared_ptr<ServedVolume> shared = it.first.lock();
            return !shared || shared->coarse.has_published(it.second);
        });
    }

    OfferCache offers;
    ChunkEncoder encoder;
    WaterPublisher water;
    bool will_save = false;  ///< Whether a save is soon to make the coarse levels.

private:
    std::map<VolumeId, std::weak_ptr<ServedVolume>> volumes_;
    std::set<VolumeId> changing_;  ///< Those with coarse chunks to publish.
};

}  // namespace karst::detail
