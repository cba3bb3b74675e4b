#include "ground/spline_shape.hpp"

#include <bit>

#include "core/maths.hpp"

// The nearest segment alone would put a step into a sloping bank wherever another becomes the
// nearest. So a column blends all that are nearly as near, and the more the further out it lies.
namespace karst::detail {
namespace {

constexpr double blend_on_bed = 0.3, blend_growth = 0.4;

/// How much further than the nearest a segment may be, and still have a say.
double blend_range(double edge) { return blend_on_bed + blend_growth * std::max(edge, 0.0); }

double gap_between(const Area& a, const Area& b) {
    return length({std::max({a.min_x - b.max_x, b.min_x - a.max_x, 0.0}), 0,
                   std::max({a.min_z - b.max_z, b.min_z - a.max_z, 0.0})});
}

double span_of(const Area& area) {
    return std::max(area.max_x - area.min_x, area.max_z - area.min_z);
}

}  // namespace

void SplineExtent::add(const SplineExtent& other) {
    fill_top = std::max(fill_top, other.fill_top);
    cut_bottom = std::min(cut_bottom, other.cut_bottom);
    cut_top = std::max(cut_top, other.cut_top);
}

SplineColumn SplineShape::Segment::at(double x, double z) const {
    const double along = (x - start.x) * heading.x + (z - start.z) * heading.z;
    const double foot = std::clamp(along, 0.0, length);
    const double dx = x - start.x - heading.x * foot;
    const double dz = z - start.z - heading.z * foot;
    const double half = half_width + widening * foot;
    return {std::sqrt(dx * dx + dz * dz) - half, half,
            start.y + heading.y * std::clamp(along, least, most)};
}

SplineShape::SplineShape(Spline def, std::vector<SplineStation> stations)
    : def_(std::move(def)),
      stations_(std::move(stations)),
      bank_grade_(sin_degrees(def_.bank_slope) / cos_degrees(def_.bank_slope)) {
    for (std::size_t i = 0; i + 1 < stations_.size(); ++i) {
        const SplineStation &from = stations_[i], &to = stations_[i + 1];
        const Vec3 chord = to.position - from.position;
        const double run = length({chord.x, 0, chord.z});
        if (run < 1e-3) continue;
        segments_.push_back(
            {from.position, chord / run, run, from.width / 2, (to.width - from.width) / 2 / run});
    }
    if (segments_.empty()) return;
    // With its grade carried on past its ends, a segment agrees with the next on an even slope.
    constexpr double overrun = 3;
    double behind = 0, ahead = 0;
    for (std::size_t i = 0; i < segments_.size(); ++i) {
        Segment &forward = segments_[i], &backward = segments_[segments_.size() - 1 - i];
        forward.least = -std::min(behind, overrun);
        backward.most = backward.length + std::min(ahead, overrun);
        behind += forward.length;
        ahead += backward.length;
    }
    tree_.resize(2 * std::bit_ceil(segments_.size()));
    build(0, 0, segments_.size());
}

SplineShape::Node SplineShape::build(std::size_t node, std::size_t first, std::size_t end) {
    if (end - first > 1) {
        const Node a = build(2 * node + 1, first, (first + end) / 2);
        const Node b = build(2 * node + 2, (first + end) / 2, end);
        return tree_[node] = {
                   {std::min(a.area.min_x, b.area.min_x), std::min(a.area.min_z, b.area.min_z),
                    std::max(a.area.max_x, b.area.max_x), std::max(a.area.max_z, b.area.max_z)},
                   std::min(a.low, b.low),
                   std::max(a.high, b.high)};
    }
    const Segment& it = segments_[first];
    const Vec3 to = it.start + it.heading * it.length;
    const double half = it.half_width + std::max(it.widening * it.length, 0.0);
    const double back = it.heading.y * it.least;
    const double on = it.heading.y * it.most;
    return tree_[node] = {{std::min(it.start.x, to.x) - half, std::min(it.start.z, to.z) - half,
                           std::max(it.start.x, to.x) + half, std::max(it.start.z, to.z) + half},
                          it.start.y + std::min(back, on),
                          it.start.y + std::max(back, on)};
}

template <class Visit>
void SplineShape::descend(const Area& area, double reach, Visit& visit, std::size_t node,
                          std::size_t first, std::size_t end) const {
    if (first == end) return;
    const double gap = gap_between(area, tree_[node].area);
    if (gap > reach || !visit(tree_[node], first, end, gap)) return;
    descend(area, reach, visit, 2 * node + 1, first, (first + end) / 2);
    descend(area, reach, visit, 2 * node + 2, (first + end) / 2, end);
}

bool SplineShape::has_profile_of(const SplineShape& other) const {
    const auto profile = [](const Spline& it) {
        return std::tuple(it.kind, std::string_view(it.material), it.bank_slope, it.bank_width,
                          it.kind == SplineKind::river ? it.depth : 0,
                          it.kind == SplineKind::tunnel ? it.height : 0);
    };
    return profile(def_) == profile(other.def_);
}

SplineExtent SplineShape::extent_in(const Area& area, double margin) const {
    const double cutoff = def_.bank_width + margin;
    const double depth = def_.kind == SplineKind::river ? def_.depth : 0;
    SplineExtent extent;
    bool is_near = false;
    auto visit = [&](const Node& node, std::size_t first, std::size_t end, double gap) {
        if (end - first > 1 && span_of(node.area) > std::max(span_of(area), gap) / 2) return true;
        is_near = is_near || gap <= cutoff;
        // The nearest to the bed that a column can be in which these have a say.
        const double edge = (gap - blend_on_bed) / (1 + blend_growth);
        const double bank = bank_at(edge);
        extent.add({.fill_top = node.high - bank});
        if (def_.kind != SplineKind::tunnel) {
            extent.add({.cut_bottom = node.low - depth + bank, .cut_top = SplineExtent::endless});
        } else if (edge <= margin) {
            extent.add({.cut_bottom = node.low, .cut_top = node.high + def_.height});
        }
        return false;
    };
    descend(area, cutoff + blend_range(cutoff), visit, 0, 0, segments_.size());
    return is_near ? extent : SplineExtent{};
}

std::vector<const SplineShape::Segment*> SplineShape::segments_for(const Area& area,
                                                                   double cutoff) const {
    std::vector<const Segment*> near;
    auto visit = [&](const Node& /*node*/, std::size_t first, std::size_t end, double /*gap*/) {
        if (end - first == 1) near.push_back(&segments_[first]);
        return end - first > 1;
    };
    descend(area, cutoff + blend_range(cutoff), visit, 0, 0, segments_.size());
    const auto edge_of_middle = [&](const Segment* it) {
        return it->at((area.min_x + area.max_x) / 2, (area.min_z + area.max_z) / 2).edge;
    };
    const double radius = length({area.max_x - area.min_x, 0, area.max_z - area.min_z}) / 2;
    const auto leeway = [&](const Segment* it) {
        return radius + std::abs(it->widening * it->length) + 1e-3;
    };
    double furthest = cutoff;
    for (const Segment* it : near) furthest = std::min(furthest, edge_of_middle(it) + leeway(it));
    std::erase_if(near, [&](const Segment* it) {
        return edge_of_middle(it) - leeway(it) > furthest + blend_range(furthest);
    });
    return near;
}

SplineShape::Columns SplineShape::columns(std::span<const double> xs, std::span<const double> zs,
                                          double cutoff) const {
    const std::vector<const Segment*> near =
        segments_for({xs.front(), zs.front(), xs.back(), zs.back()}, cutoff);
    Columns columns(xs.size() * zs.size());
    std::vector<SplineColumn> each(near.size());
    for (std::size_t i = 0; i < columns.size() && !near.empty(); ++i) {
        const double x = xs[i % xs.size()];
        const double z = zs[i / xs.size()];
        std::ranges::transform(near, each.begin(), [&](const Segment* it) { return it->at(x, z); });
        const double edge = std::ranges::min(each, {}, &SplineColumn::edge).edge;
        if (edge > cutoff) continue;
        const double range = blend_range(edge);
        double weights = 0, half_width = 0, level = 0;
        for (const SplineColumn& one : each) {
            const double share = 1 - (one.edge - edge) / range;
            if (share <= 0) continue;
            const double weight = share * share * share;
            weights += weight;
            half_width += weight * one.half_width;
            level += weight * one.level;
        }
        columns[i] = {edge, half_width / weights, level / weights};
    }
    return columns;
}

std::optional<SplineColumn> SplineShape::column_on_bed(double x, double z, double leeway) const {
    if (tree_.empty() || gap_between({x, z, x, z}, tree_[0].area) > leeway) return {};
    return columns({&x, 1}, {&z, 1}, leeway)[0];
}

double SplineShape::bed_at(const SplineColumn& column) const {
    if (def_.kind != SplineKind::river || column.edge >= 0) return column.level;
    const double across = std::max(1 + column.edge / column.half_width, 0.0);
    const double square = across * across;
    return column.level - def_.depth * (1 - square * square * (3 - 2 * square));
}

// A hyperbola rounds the shoulder. The last factor lets a bank catch up with a steep hillside.
double SplineShape::bank_at(double edge) const {
    constexpr double shoulder = 0.75;
    if (edge <= 0) return 0;
    const double out = std::min(edge / std::max(def_.bank_width, 1.0), 1.0);
    return bank_grade_ * (std::sqrt(edge * edge + shoulder * shoulder) - shoulder) *
           (1 + out * out);
}

}  // namespace karst::detail
