#pragma once

#include <set>

#include "structure/load_analysis.hpp"

namespace karst::detail {

/// The loads that were last solved, by chunk, and the chunks that a survey has yet to solve.
class LoadMap {
public:
    explicit LoadMap(const VolumeSet& volumes) : volumes_(volumes) {}

    /// Takes a report's loads, but for those where the world has changed since its snapshot.
    void store(LoadReport& report, const std::optional<Bounds>& changed);
    void forget(ChunkKey chunk) { chunks_.erase(chunk); }
    void forget(VolumeId volume);
    std::vector<Load> loads_in(const Bounds& region) const;

    Result<> survey(const Bounds& region);
    bool is_surveying() const { return !wanted_.empty(); }
    /// A box around some of the chunks that are wanted, which count as solved from now on.
    std::optional<Bounds> take_unsolved();

private:
    struct Solved {
        std::vector<Load> loads;
        std::uint64_t serial = 0;
    };

    void trim();

    const VolumeSet& volumes_;
    std::map<ChunkKey, Solved> chunks_;
    std::set<ChunkKey> wanted_;
    std::uint64_t serial_ = 0;
};

}  // namespace karst::detail
