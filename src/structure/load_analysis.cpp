#include "structure/load_analysis.hpp"

#include "core/bounds.hpp"

namespace karst::detail {
namespace {

/// If the worst share lies between these, the cells there are halved and all is solved again.
constexpr double least_in_doubt = 0.4, most_in_doubt = 1.6;
constexpr std::size_t most_refined_chunks = 32;
/// With more full cells than this it is bulk rock, which has cells enough.
constexpr std::size_t most_full_cells_to_refine = 500;

/// A crack is followed from solve to solve until it stops or has cut something loose, but for no
/// more cells in all than this, and within those numbers of solves.
constexpr std::size_t cells_per_crack = 16'000, fewest_rounds = 2, most_rounds = 8;
/// The bonds that break together, as shares of the worst. The first break is the most exact one;
/// after it the load only grows, and the crack may run.
constexpr double first_break = 0.9, later_breaks = 0.5;

constexpr std::size_t cells_per_slice = 256;

}  // namespace

LoadAnalysis::LoadAnalysis(VolumeTree volumes, const LoadCase& load_case)
    : volumes_(std::move(volumes)), case_(load_case) {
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

std::vector<int> LoadAnalysis::bonds_above(double share) const {
    const std::vector<StressShare>& stresses = model_->stresses();
    std::vector<int> bonds;
    for (int bond = 0; bond < std::ssize(stresses); ++bond) {
        if (stresses[bond].share > share) bonds.push_back(bond);
    }
    std::ranges::stable_sort(bonds, std::greater{}, [&](int bond) { return stresses[bond].share; });
    return bonds;
}

std::set<ChunkKey> LoadAnalysis::chunks_in_doubt() const {
    const CellGraph& graph = model_->graph();
    const std::vector<int> bonds = bonds_above(least_in_doubt);
    std::set<ChunkKey> chunks;
    if (model_->region().full_cells() > most_full_cells_to_refine) return chunks;
    if (bonds.empty() || model_->stresses()[bonds[0]].share > most_in_doubt) return chunks;
    for (const int index : bonds) {
        const Bond& bond = graph.bonds()[index];
        const LoadCell& cell = graph.cells()[bond.cells[0]];
        if (cell.is_full && graph.cells()[bond.cells[1]].is_full) continue;
        chunks_of(bond.faces.grown(cell_side(cell.volume->frame().voxel_size()) / 2))
            .for_each([&](ChunkPos at) { chunks.insert({cell.volume->id(), at}); });
        if (chunks.size() >= most_refined_chunks) break;
    }
    return chunks;
}

SlicedTask LoadAnalysis::report_loads() {
    std::size_t done = 0;
    for (const int cell : model_->region().cells()) {
        const LoadCell& it = model_->graph().cells()[cell];
        std::vector<Load>& loads = report_.loads[{it.volume->id(), chunk_of(it.middle)}];
        if (const Load load = model_->load_on(cell); load.share > 0) loads.push_back(load);
        report_.region = joined(report_.region, it.volume->frame().to_world(it.box.grown(1)));
        if (++done % cells_per_slice == 0) co_yield {};
    }
}

void LoadAnalysis::add_to_crack(const Bond& bond, const StressShare& stress) {
    const VolumeId volume = model_->graph().cells()[bond.weaker_cell].volume->id();
    auto crack =
        std::ranges::find(report_.cracks, volume, [](const Crack& it) { return it.event.volume; });
    if (crack == report_.cracks.end()) {
        crack = report_.cracks.emplace(crack);
        crack->event = {.author = {},
                        .volume = volume,
                        .place = model_->graph().origin() + bond.section.centre(),
                        .material = bond.material,
                        .share = stress.share,
                        .stress = stress.stress};
    }
    crack->layers.push_back(bond.layer);
}

bool LoadAnalysis::break_bonds(double share_of_worst) {
    const std::vector<StressShare>& stresses = model_->stresses();
    const std::vector<int> overloaded = bonds_above(1);
    for (const int bond : overloaded) {
        if (stresses[bond].share < share_of_worst * stresses[overloaded[0]].share) break;
        model_->break_bond(bond);
        add_to_crack(model_->graph().bonds()[bond], stresses[bond]);
    }
    return !overloaded.empty();
}

void LoadAnalysis::cut_out_overloaded() {
    const CellGraph& graph = model_->graph();
    std::vector<int> cells;
    std::vector<bool> is_cut(graph.cells().size());
    const auto cut = [&](int cell) {
        if (is_cut[cell] || !model_->region().is_overhead(cell)) return;
        is_cut[cell] = true;
        cells.push_back(cell);
    };
    const std::vector<int> overloaded = bonds_above(1);
    for (const int bond : overloaded) std::ranges::for_each(graph.bonds()[bond].cells, cut);
    for (std::size_t next = 0; next < cells.size();) {
        const int cell = cells[next++];
        for (const int index : graph.cells()[cell].bonds) {
            const Bond& bond = graph.bonds()[index];
            if (bond.rise_from(cell) < 0) cut(bond.other(cell));
        }
    }
    for (const int cell : cells) {
        for (const int index : graph.cells()[cell].bonds) {
            const Bond& bond = graph.bonds()[index];
            if (!is_cut[bond.other(cell)] && model_->is_judged(bond))
                add_to_crack(bond, model_->stresses()[overloaded[0]]);
        }
    }
}

SlicedTask LoadAnalysis::solve_with(std::set<ChunkKey> refined) {
    model_.emplace(volumes_, case_.around.min, case_.landing, std::move(refined));
    for (SlicedTask task = model_->build(case_.around); task.step();) co_yield {};
    for (SlicedTask task = model_->solve(); task.step();) co_yield {};
}

SlicedTask LoadAnalysis::analyse() {
    std::set<ChunkKey> refined;
    for (SlicedTask task = solve_with(refined); task.step();) co_yield {};
    refined = chunks_in_doubt();
    if (!refined.empty()) {
        for (SlicedTask task = solve_with(refined); task.step();) co_yield {};
    }
    report_.failure = model_->graph().failure();
    if (report_.failure) co_return;
    for (SlicedTask task = report_loads(); task.step();) co_yield {};
    if (!case_.finds_cracks) co_return;

    const std::size_t rounds = std::clamp(cells_per_crack / (model_->region().cells().size() + 1),
                                          fewest_rounds, most_rounds);
    for (std::size_t round = 1; break_bonds(round == 1 ? first_break : later_breaks); ++round) {
        co_yield {};
        if (model_->has_come_loose()) break;
        if (round == rounds) {
            cut_out_overloaded();
            break;
        }
        for (SlicedTask task = model_->solve(); task.step();) co_yield {};
    }
}

}  // namespace karst::detail
