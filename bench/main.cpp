#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

#include "saves.hpp"
#include "workloads.hpp"

namespace karst::bench {
namespace {

/// Passes each run on to the reporter that the flags chose, and ends with the ratios to the peers.
class RatioReporter final : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& context) override { return display_->ReportContext(context); }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            const bool is_figure =
                run.run_type == Run::RT_Iteration || run.aggregate_name == "median";
            if (is_figure) times_[run.run_name.function_name] = run.GetAdjustedCPUTime();
        }
        display_->ReportRuns(runs);
    }

    // On standard error, which keeps --benchmark_format=json readable.
    void Finalize() override {
        display_->Finalize();
        for (const auto& [name, time] : times_) {
            const std::size_t side = name.find("karst");
            if (side == std::string::npos) continue;
            const std::size_t length = name.find('/', side) - side;
            for (const char* peer : {"vtk", "openvdb", "karst"}) {
                const auto other = times_.find(std::string(name).replace(side, length, peer));
                if (other == times_.end() || other->first == name || time <= 0) continue;
                std::fprintf(stderr, "%-26s %6.2f times as fast as %s\n", name.c_str(),
                             other->second / time, peer);
            }
        }
    }

private:
    benchmark::BenchmarkReporter* display_ = benchmark::CreateDefaultDisplayReporter();
    std::map<std::string, double> times_;
};

template <class Work, class... Inputs>
benchmark::internal::Benchmark* add(const std::string& name, Work work, const Inputs&... inputs) {
    return benchmark::RegisterBenchmark(name.c_str(), work, inputs...)
        ->Unit(benchmark::kMillisecond);
}

void add_scattered() {
    for (const int holes : {200, 4000})
        add("save/scattered/" + std::to_string(holes), save_scattered_holes, holes)->Iterations(1);
    // The full workload takes minutes in each of its four forms.
    ScatteredDigs digs = std::getenv("KARST_BENCH_LONG") != nullptr
                             ? ScatteredDigs{}
                             : ScatteredDigs{.holes = 10'000, .budget_megabytes = 64};
    for (const bool has_save : {true, false}) {
        for (const int threads : {0, 1}) {
            digs.has_save = has_save;
            digs.threads = threads;
            add(std::string("scattered/") + (has_save ? "sqlite" : "no_storage") +
                    (threads > 0 ? "/one_worker/" : "/no_workers/") + std::to_string(digs.holes),
                dig_scattered_holes, digs)
                ->Iterations(1);
        }
    }
    add("scattered/small_budget", dig_scattered_holes,
        ScatteredDigs{.holes = 6000,
                      .side = 4000,
                      .has_save = true,
                      .budget_megabytes = 8,
                      .holes_in_save = 200})
        ->Iterations(1);
    add("redefine/same_ground", redefine_dug_volume, 0.0)->UseManualTime()->Iterations(3);
    add("redefine/higher_ground", redefine_dug_volume, 1.0)->UseManualTime()->Iterations(3);
    add("add_tile/4096_of_8m", add_tiles, 4096, 8.0)->Iterations(1);
    add("add_tile/256_of_128m", add_tiles, 256, 128.0)->Iterations(1);
}

void add_formulas() {
    for (const auto& [name, preset] :
         {std::pair("hills", Preset::hills), {"mountains", Preset::mountains}}) {
        const std::string ground = name;
        add("formula/karst/" + ground, mesh_written_ground, preset, Writing::preset);
        add("formula/karst-height/" + ground, mesh_written_ground, preset, Writing::height);
        add("formula/karst-density/" + ground, mesh_written_ground, preset, Writing::density);
    }
}

void add_all() {
    for (const Landform landform : {Landform::sphere, Landform::ground, Landform::caves}) {
        const std::string name(landform_names[static_cast<std::size_t>(landform)]);
        add("mesh/karst/" + name, mesh_with_karst, landform, MeshStyle{.sharpness = 0});
        add("mesh/karst-default/" + name, mesh_with_karst, landform, MeshStyle{});
        add("mesh/karst-sharp/" + name, mesh_with_karst, landform, MeshStyle{.sharpness = 1});
        add("mesh/karst-smooth/" + name, mesh_with_karst, landform, MeshStyle{Style::smooth});
        add("mesh/karst-blocky/" + name, mesh_with_karst, landform, MeshStyle{Style::blocky});
        add("mesh/vtk/" + name, mesh_with_vtk, landform);
        add("mesh/openvdb/" + name, mesh_with_openvdb, landform);
    }
    for (const auto& [name, digs] : {std::pair("dig", make_tunnel()), {"blast", make_blast()}}) {
        add(std::string(name) + "/karst", dig_with_karst, digs, DigSetting{});
        add(std::string(name) + "/karst-collision", dig_with_karst, digs,
            DigSetting{.collision = true});
        add(std::string(name) + "/openvdb", dig_with_openvdb, digs);
    }
    for (const int threads : {1, 2})
        add("large_blast/threads/" + std::to_string(threads), dig_with_karst, make_large_blast(),
            DigSetting{.threads = threads})
            ->UseRealTime();
    for (const int others : {0, 4096}) {
        const std::string count = std::to_string(others);
        add("among/dig/" + count, work_among_volumes, VolumeWork::dig, others);
        add("among/dig_and_mesh/" + count, work_among_volumes, VolumeWork::dig_and_mesh, others);
        add("among/ray/" + count, work_among_volumes, VolumeWork::ray, others);
    }
    for (const int side : {240, 1000, 8000}) {
        add("horizon/player/" + std::to_string(side), stream_horizon, side, true);
        add("horizon/server/" + std::to_string(side), stream_horizon, side, false);
    }
    for (const int threads : {1, 2})
        add("horizon/threads/" + std::to_string(threads), mesh_horizon, threads)->UseRealTime();
    add("flight/no_workers", fly_over_horizon, 0)->Iterations(1);
    add("flight/one_worker", fly_over_horizon, 1)->Iterations(1);
    add("flight/endless", fly_over_endless)->Iterations(1);
    add_formulas();
    add("voxelize/karst", voxelize_with_karst);
    add("voxelize/openvdb", voxelize_with_openvdb);
    for (const int side : {1297, 4097})
        add("heightmap/" + std::to_string(side), open_heightmap, side);
    add("save/tunnel", save_digs, make_tunnel());
    for (const std::int64_t chunks : {1500, 50'000}) {
        const std::string size = std::to_string(chunks);
        add("save/one_more_dig/" + size, save_one_more_dig, chunks)
            ->UseManualTime()
            ->Iterations(200);
        add("save/open/" + size, open_dug_save, chunks)->UseManualTime();
    }
    add_scattered();
    add("join/near_only/10_m", join_dug_world, 40.0, 10.0)->UseManualTime()->Iterations(1);
    add("join/near_only/40_m", join_dug_world, 40.0, 40.0)->UseManualTime()->Iterations(1);
    add("join/50000/10_m", join_dug_world, 1e9, 10.0)->UseManualTime()->Iterations(1);
    add("join/50000/40_m", join_dug_world, 1e9, 40.0)->UseManualTime()->Iterations(1);
    for (const int cells : {48, 256})
        add("carve/" + std::to_string(cells), carve_object, cells)
            ->UseManualTime()
            ->Iterations(300);
    add("frame/200_fragments", move_fragments, 200)->UseManualTime()->Iterations(1);
    add("frame/2000_fragments", tick_among_fragments, 2000)->UseManualTime()->Iterations(300);
    add("carve/first_of_500", carve_large_body, 500)->UseManualTime()->Iterations(1);
    add("bullet/pieces", hand_over_pieces)->UseManualTime()->Iterations(10);
    for (const int voxels : {4000, 40'000})
        add("smoke/cloud/" + std::to_string(voxels), spread_cloud, voxels);
    add("smoke/32_clouds", run_many_clouds)->Iterations(1);
    for (const int threads : {0, 1})
        add("structure/building/threads/" + std::to_string(threads), demolish_building, threads)
            ->Iterations(1);
    add("structure/dig/no_strength", dig_and_solve, StrongRock::nowhere)->Iterations(200);
    add("structure/dig/strength_elsewhere", dig_and_solve, StrongRock::elsewhere)->Iterations(200);
    add("structure/dig/strength", dig_and_solve, StrongRock::dug)->Iterations(200);
    for (const auto& [name, work] : {std::pair("draining_lake", &drain_lake),
                                     {"resting_lake", &rest_lake},
                                     {"sea", &rest_sea},
                                     {"served_lake", &serve_draining_lake}})
        add(std::string("water/") + name, work)->UseManualTime()->Iterations(1);
    for (const int radius : {2, 5})
        add("slides/column/" + std::to_string(radius), slump_column, radius)->Iterations(1);
    // The second has ten times the area.
    for (const int side : {324, 1024})
        add("erosion/terrain/" + std::to_string(side), erode_terrain, side)->Iterations(1);
    add("ray/karst/down", cast_with_karst, RayPath::down);
    add("ray/karst/grazing", cast_with_karst, RayPath::grazing);
    for (const int threads : {1, 2})
        add("ray/batch/threads/" + std::to_string(threads), cast_batch, threads)
            ->UseRealTime()
            ->Iterations(1);
}

}  // namespace
}  // namespace karst::bench

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
    karst::bench::add_all();
    karst::bench::RatioReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
    benchmark::Shutdown();
}
