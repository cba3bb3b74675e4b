#pragma once

#include <optional>
#include <queue>
#include <string>
#include <tuple>

#include "field/facets.hpp"
#include "field/rock_view.hpp"

namespace karst::detail {

struct FoundFacet {
    double score = 0;
    Facet facet;
    Cell cell;
};

/// Finds the best facets of a volume's surface. It reads no stored distance but those either side
/// of the surface, so it is right at any range.
class SurfaceSearch {
public:
    /// The most cells of surface that all the searches of one query look at, in one volume.
    static constexpr int max_cells = 1 << 20;

    explicit SurfaceSearch(RockView& rock) : rock_(rock) {}

    /// Why it has given up, if it has. Its answers are then worthless.
    const Result<>& status() const { return status_; }

    /// The facet in those cells with the least score, if that is under `limit`. `measure.score`
    /// takes a facet, and `measure.least` the corners of a box, in which nothing scores less.
    /// With `measure.needs_air`, facets that lie in a neighbour's rock do not count.
    template <class Measure>
    std::optional<FoundFacet> best(const VoxelBox& cells, const Measure& measure, double limit) {
        std::optional<FoundFacet> found;
        std::priority_queue<Lead> leads;
        const auto follow = [&](const VoxelBox& box) {
            const double least = least_in(box, measure);
            if (least < limit) leads.push({least, box});
        };
        if (const VoxelBox box = cells & rock_.field().extent(); !box.empty()) follow(box);
        while (!leads.empty() && leads.top().least < limit && status_) {
            cells_ += cells_per_box;
            if (cells_ > max_cells) status_ = too_much_surface();
            const VoxelBox box = leads.top().cells;
            leads.pop();
            if (!rock_.may_have_surface({box.min, box.max + 1})) continue;
            if (std::max({box.size().x, box.size().y, box.size().z}) > longest_scan) {
                for (const VoxelBox& half : box.halves()) follow(half);
                continue;
            }
            if (status_) status_ = rock_.pin(box);
            if (status_) box.for_each([&](VoxelPos first) { scan(first, measure, limit, found); });
        }
        return found;
    }

private:
    static constexpr int longest_scan = 8;
    static constexpr int cells_per_box = 32;  ///< What looking at a box counts for.

    struct Lead {
        double least;
        VoxelBox cells;

        // The greatest is the most promising. No two are equal, so every heap gives one order.
        bool operator<(const Lead& other) const {
            return std::tie(other.least, other.cells.min) < std::tie(least, cells.min);
        }
    };

    static Error too_much_surface() {
        return {ErrorCode::too_large,
                "the body comes near more than " + std::to_string(max_cells) +
                    " voxels of surface; make it smaller, or move it a shorter way"};
    }

    template <class Measure>
    static double least_in(const VoxelBox& cells, const Measure& measure) {
        return measure.least(centre_of(cells.min), centre_of(cells.max));
    }

    template <class Measure>
    void scan(VoxelPos first, const Measure& measure, double& limit,
              std::optional<FoundFacet>& found) {
        const Cell cell = rock_.cell(first);
        if (!cell.has_rock() || !cell.has_air()) return;
        ++cells_;
        if (least_in(VoxelBox::of(first), measure) >= limit) return;
        find_facets(cell, rock_.is_blocky(), facets_);
        for (const Facet& facet : facets_) {
            const double score = measure.score(facet);
            if (score >= limit) continue;
            if (measure.needs_air && rock_.is_buried((facet[0] + facet[1] + facet[2]) / 3))
                continue;
            limit = score;
            found = {score, facet, cell};
        }
    }

    RockView& rock_;
    std::vector<Facet> facets_;
    int cells_ = 0;
    Result<> status_;
};

}  // namespace karst::detail
