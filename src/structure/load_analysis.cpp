#include "structure/load_analysis.hpp"

#include "core/bounds.hpp"

namespace karst::detail {
namespace {

constexpr Vec3 gravity = {0, -9.81, 0};
/// Of the contact of a body that only lies there, against that of rock.
constexpr double loose_stiffness = 1e-4;

/// A crack is followed for this many solves at most, or until it has cut something loose.
constexpr int most_rounds = 6;
/// The bonds that break together, as shares of the worst. The first break is the most exact one;
/// after it the load only grows, and the crack may run.
constexpr double first_break = 0.9, later_breaks = 0.5;

constexpr std::size_t items_per_slice = 256;

}  // namespace

LoadAnalysis::LoadAnalysis(VolumeTree volumes, const LoadCase& load_case)
    : case_(load_case),
      graph_(std::move(volumes), load_case.around.min, load_case.landing),
      region_(graph_, load_case.landing.has_value()) {
    report_.region = load_case.around;
}

bool LoadAnalysis::run(const Deadline& deadline) {
    // A slice may be shorter than a look at the clock.
    constexpr int slices_per_look = 4;
    for (int slice = 1; task_.step(); ++slice) {
        if (slice % slices_per_look == 0 && deadline.passed()) return false;
    }
    return true;
}

bool LoadAnalysis::is_judged(const Bond& bond) const {
    return bond.can_break() && std::ranges::all_of(bond.cells, [&](int cell) {
               const LoadCell& it = graph_.cells()[cell];
               const bool is_body = it.volume->traits().is_movable || it.volume->motion();
               return it.is_anchor || (region_.contains(cell) && (!is_body || case_.landing));
           });
}

bool LoadAnalysis::bears_strength() const {
    return std::ranges::any_of(region_.cells(), [&](int cell) {
        return std::ranges::any_of(graph_.cells()[cell].bonds,
                                   [&](int bond) { return is_judged(graph_.bonds()[bond]); });
    });
}

std::vector<int> LoadAnalysis::held_cells() const {
    std::vector<int> held;
    std::vector<bool> is_held(graph_.cells().size());
    const auto hold = [&](int cell) {
        if (!region_.contains(cell) || is_held[cell]) return;
        is_held[cell] = true;
        held.push_back(cell);
    };
    // What lies loose on a cell does not hold it.
    const auto pass_from = [&](int cell, std::size_t index) {
        const Bond& bond = graph_.bonds()[index];
        if (!is_broken_[index] && (!bond.is_loose || cell == bond.cells[1])) hold(bond.other(cell));
    };
    for (std::size_t index = 0; index < graph_.bonds().size(); ++index) {
        for (const int cell : graph_.bonds()[index].cells) {
            if (!region_.contains(cell)) pass_from(cell, index);
        }
    }
    for (std::size_t next = 0; next < held.size();) {
        const int cell = held[next++];
        for (const int index : graph_.cells()[cell].bonds) pass_from(cell, index);
    }
    return held;
}

Equilibrium::Node LoadAnalysis::node_of(int cell) const {
    const LoadCell& it = graph_.cells()[cell];
    const int side = cell_side(it.volume->frame().voxel_size());
    const auto leads_to_full = [&](int bond) {
        return graph_.cells()[graph_.bonds()[bond].other(cell)].is_full;
    };
    const Vec3 acceleration =
        case_.landing ? it.volume->frame().transform().rotation * case_.landing->acceleration
                      : gravity;
    return {.centre = it.centre,
            .weight = region_.has_weight(cell) ? acceleration * it.mass : Vec3{},
            .place = coarser<VoxelSpace>(it.middle, std::countr_zero(static_cast<unsigned>(side))),
            .is_bulk = it.is_full || std::ranges::any_of(it.bonds, leads_to_full)};
}

SlicedTask LoadAnalysis::solve(const std::vector<int>& cells) {
    std::vector<int> node_of_cell(graph_.cells().size(), Equilibrium::fixed);
    std::vector<Equilibrium::Node> nodes;
    for (const int cell : cells) {
        node_of_cell[cell] = static_cast<int>(nodes.size());
        nodes.push_back(node_of(cell));
        if (nodes.size() % items_per_slice == 0) co_yield {};
    }
    std::vector<Equilibrium::Joint> joints;
    std::vector<std::size_t> bond_of_joint;
    for (std::size_t index = 0; index < graph_.bonds().size(); ++index) {
        if (index % items_per_slice == 0) co_yield {};
        const Bond& bond = graph_.bonds()[index];
        const int first = node_of_cell[bond.cells[0]];
        const int second = node_of_cell[bond.cells[1]];
        // A cell of the region that is no node has nothing to hold it.
        const bool floats = (first == Equilibrium::fixed && region_.contains(bond.cells[0])) ||
                            (second == Equilibrium::fixed && region_.contains(bond.cells[1]));
        if (first == second || is_broken_[index] || floats) continue;
        joints.push_back({first, second, &bond.section, bond.is_loose ? loose_stiffness : 1});
        bond_of_joint.push_back(index);
    }
    Equilibrium equilibrium(std::move(nodes), std::move(joints));
    for (SlicedTask task = equilibrium.solve(); task.step();) co_yield {};

    stresses_.assign(graph_.bonds().size(), {});
    for (std::size_t joint = 0; joint < bond_of_joint.size(); ++joint) {
        if (joint % items_per_slice == 0) co_yield {};
        const Bond& bond = graph_.bonds()[bond_of_joint[joint]];
        if (!is_judged(bond)) continue;
        stresses_[bond_of_joint[joint]] =
            bond.section.stress_under(equilibrium.motion_across(joint), bond.strength);
    }
}

Load LoadAnalysis::load_on(int cell) const {
    const LoadCell& it = graph_.cells()[cell];
    const Frame& frame = it.volume->frame();
    Load load{.volume = it.volume->id(),
              .place = frame.to_world((corner_of(it.box.min) + corner_of(it.box.max)) / 2),
              .size = corner_of(it.box.size()) * frame.voxel_size()};
    for (const int bond : it.bonds) {
        if (!it.has_strength || stresses_[bond].share <= load.share) continue;
        load.share = stresses_[bond].share;
        load.stress = stresses_[bond].stress;
    }
    return load;
}

SlicedTask LoadAnalysis::report_loads() {
    std::size_t done = 0;
    for (const int cell : region_.cells()) {
        const LoadCell& it = graph_.cells()[cell];
        std::vector<Load>& loads = report_.loads[{it.volume->id(), chunk_of(it.middle)}];
        if (const Load load = load_on(cell); load.share > 0) loads.push_back(load);
        report_.region = joined(report_.region, it.volume->frame().to_world(it.box.grown(1)));
        if (++done % items_per_slice == 0) co_yield {};
    }
}

void LoadAnalysis::add_to_crack(const Bond& bond, const StressShare& stress) {
    const VolumeId volume = graph_.cells()[bond.weaker_cell].volume->id();
    auto crack =
        std::ranges::find(report_.cracks, volume, [](const Crack& it) { return it.event.volume; });
    if (crack == report_.cracks.end()) {
        crack = report_.cracks.emplace(crack);
        crack->event = {.author = {},
                        .volume = volume,
                        .place = graph_.origin() + bond.section.centre(),
                        .material = bond.material,
                        .share = stress.share,
                        .stress = stress.stress};
    }
    crack->layers.push_back(bond.layer);
}

bool LoadAnalysis::break_bonds(double share_of_worst) {
    std::vector<std::size_t> overloaded;
    for (std::size_t bond = 0; bond < stresses_.size(); ++bond) {
        if (stresses_[bond].share > 1) overloaded.push_back(bond);
    }
    std::ranges::stable_sort(overloaded, std::greater{},
                             [&](std::size_t bond) { return stresses_[bond].share; });
    for (const std::size_t bond : overloaded) {
        if (stresses_[bond].share < share_of_worst * stresses_[overloaded[0]].share) break;
        is_broken_[bond] = true;
        add_to_crack(graph_.bonds()[bond], stresses_[bond]);
    }
    return !overloaded.empty();
}

SlicedTask LoadAnalysis::analyse() {
    for (SlicedTask task = region_.grow(case_.around); task.step();) co_yield {};
    report_.failure = graph_.failure();
    if (report_.failure) co_return;
    stresses_.resize(graph_.bonds().size());
    is_broken_.resize(graph_.bonds().size());
    const std::vector<int> cells = held_cells();
    co_yield {};
    if (bears_strength()) {
        for (SlicedTask task = solve(cells); task.step();) co_yield {};
    }
    for (SlicedTask task = report_loads(); task.step();) co_yield {};
    if (!case_.finds_cracks) co_return;

    for (int round = 1; break_bonds(round == 1 ? first_break : later_breaks); ++round) {
        co_yield {};
        if (round == most_rounds || held_cells().size() < cells.size()) break;
        for (SlicedTask task = solve(cells); task.step();) co_yield {};
    }
}

Result<Load> LoadAnalysis::load_at(WorldPos point) {
    int best = CellGraph::no_cell;
    double nearest = std::numeric_limits<double>::infinity();
    for (const VolumeView* volume : graph_.volumes_around({point, point})) {
        const Vec3 at = volume->frame().to_voxels(point);
        VoxelBox::of(voxel_at(at)).grown(1).for_each([&](VoxelPos voxel) {
            const double distance = length(centre_of(voxel) - at) * volume->frame().voxel_size();
            const int cell = graph_.cell_at(*volume, voxel);
            if (cell == CellGraph::no_cell || distance >= nearest) return;
            best = cell;
            nearest = distance;
        });
    }
    if (graph_.failure()) return *graph_.failure();
    return best == CellGraph::no_cell ? Load{} : load_on(best);
}

}  // namespace karst::detail
