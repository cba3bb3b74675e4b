#pragma once

#include <deque>

#include "core/bytes.hpp"
#include "structure/cell_graph.hpp"

namespace karst::detail {

/// A change after which rock near it may break.
struct Disturbance {
    Bounds box;
    Cause cause;
    /// It breaks nothing where all rock is as the designer made it, as after an undo.
    bool needs_edits = true;
    double warning_seconds = 0;
    std::optional<double> due = {};  ///< The time of its break, once a solve has found one.
    std::optional<Landing> landing = {};
};

double longest_edge_of(const Bounds& box);

/// The disturbances that wait for a solve. Its length is bounded, by merging them.
class DisturbanceQueue {
public:
    /// It joins one of the same author that is close by.
    void add(const Disturbance& disturbance);
    /// Ahead of all others, and as it is.
    void add_first(const Disturbance& disturbance) { waiting_.push_front(disturbance); }
    /// One of `all`, or a part of it that is small enough for one solve.
    Disturbance take(const std::deque<Disturbance>::const_iterator& which);

    bool empty() const { return waiting_.empty(); }
    const std::deque<Disturbance>& all() const { return waiting_; }

private:
    std::deque<Disturbance> waiting_;
};

/// What a restart keeps of it.
void write_disturbance(ByteWriter& out, const Disturbance& disturbance, const VolumeSet& volumes);
Disturbance read_disturbance(ByteReader& in, const std::map<std::string, VolumeId>& ids);

}  // namespace karst::detail
