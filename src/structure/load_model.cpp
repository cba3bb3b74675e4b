#include "structure/load_model.hpp"

namespace karst::detail {
namespace {

constexpr Vec3 gravity = {0, -9.81, 0};
/// Of the contact of a body that only lies there, against that of rock.
constexpr double loose_stiffness = 1e-4;
constexpr std::size_t items_per_slice = 256;

}  // namespace

LoadModel::LoadModel(VolumeTree volumes, WorldPos origin, const std::optional<Landing>& landing,
                     std::set<ChunkKey> refined)
    : landing_(landing),
      graph_(std::move(volumes), origin, landing, std::move(refined)),
      region_(graph_, landing.has_value()) {}

SlicedTask LoadModel::build(Bounds around) {
    for (SlicedTask task = region_.grow(around); task.step();) co_yield {};
    stresses_.resize(graph_.bonds().size());
    is_broken_.resize(graph_.bonds().size());
    for (SlicedTask task = find_sections(); task.step();) co_yield {};
    nodes_ = held_cells();
}

bool LoadModel::is_judged(const Bond& bond) const {
    // A crack within ground that stands on itself would relieve nothing, and lead to the next.
    if (std::ranges::all_of(bond.cells, [&](int cell) { return region_.is_ground(cell); }))
        return false;
    return bond.can_break() && std::ranges::all_of(bond.cells, [&](int cell) {
               const LoadCell& it = graph_.cells()[cell];
               const bool is_body = it.volume->traits().is_movable || it.volume->motion();
               return it.is_anchor || (region_.contains(cell) && (!is_body || landing_));
           });
}

std::vector<int> LoadModel::held_cells() const {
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

Equilibrium::Node LoadModel::node_of(int cell) const {
    const LoadCell& it = graph_.cells()[cell];
    const int side = cell_side(it.volume->frame().voxel_size());
    const auto leads_to_full = [&](int bond) {
        return graph_.cells()[graph_.bonds()[bond].other(cell)].is_full;
    };
    Vec3 acceleration = gravity;
    if (landing_) {
        const Frame& frame = it.volume->frame();
        acceleration = frame.transform().rotation *
                       landing_->acceleration_at(frame.to_voxels(graph_.origin() + it.centre));
    }
    return {.centre = it.centre,
            .weight = region_.is_ground(cell) ? Vec3{} : acceleration * it.mass,
            .place = coarser<VoxelSpace>(it.middle, std::countr_zero(static_cast<unsigned>(side))),
            .is_bulk = it.is_full || std::ranges::any_of(it.bonds, leads_to_full)};
}

SlicedTask LoadModel::solve() {
    if (sections_.empty() || graph_.failure()) co_return;
    std::vector<int> node_of_cell(graph_.cells().size(), Equilibrium::fixed);
    std::vector<Equilibrium::Node> nodes;
    for (const int cell : nodes_) {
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

    std::vector<Vector6> loads(graph_.bonds().size());
    for (std::size_t joint = 0; joint < bond_of_joint.size(); ++joint) {
        if (joint % items_per_slice == 0) co_yield {};
        const std::size_t bond = bond_of_joint[joint];
        loads[bond] = graph_.bonds()[bond].section.load_under(equilibrium.motion_across(joint));
    }
    for (SlicedTask task = judge(loads); task.step();) co_yield {};
}

SlicedTask LoadModel::find_sections() {
    std::vector<bool> is_taken(graph_.bonds().size());
    for (int bond = 0; bond < std::ssize(is_taken); ++bond) {
        if (is_taken[bond] || !is_judged(graph_.bonds()[bond])) continue;
        std::vector<int> across(1, bond);
        for (SlicedTask task = find_bonds_across(graph_, across, is_taken); task.step();)
            co_yield {};
        const std::size_t left_out =
            std::erase_if(across, [this](int other) { return !is_judged(graph_.bonds()[other]); });
        std::optional<CrossSection> beam;
        if (left_out == 0) beam = beam_section(graph_, across);
        if (beam) {
            sections_.push_back(*std::move(beam));
        } else {
            for (const int each : across) sections_.push_back({{each}});
        }
        co_yield {};
    }
    for (std::size_t i = 0; i < sections_.size(); ++i) {
        sections_[i].is_at_step = is_at_step(graph_, sections_[i]);
        if (i % 16 == 0) co_yield {};
    }
}

SlicedTask LoadModel::judge(const std::vector<Vector6>& loads) {
    stresses_.assign(graph_.bonds().size(), {});
    for (std::size_t i = 0; i < sections_.size(); ++i) {
        if (i % items_per_slice == 0) co_yield {};
        // The bonds of a section break together.
        if (is_broken_[sections_[i].bonds[0]]) continue;
        const StressShare stress = stress_across(graph_, sections_[i], loads);
        for (const int bond : sections_[i].bonds) stresses_[bond] = stress;
    }
}

Load LoadModel::load_on(int cell) const {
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

Result<Load> LoadModel::load_at(WorldPos point) {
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
