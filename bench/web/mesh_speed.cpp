// Times the meshing benchmarks with 128-bit vectors, and prints a line of JSON for each.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include <hwy/targets.h>

#include "blocks.hpp"
#include "mesh/mesher.hpp"

namespace karst::bench {
namespace {

const char* choose_vectors() {
#ifdef HWY_COMPILE_ONLY_STATIC
    return hwy::TargetName(HWY_STATIC_TARGET);
#else
    hwy::DisableTargets(HWY_AVX2 | (HWY_AVX2 - 1));  // Wider targets have lower bits.
    return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
#endif
}

void measure(const char* vectors, Landform landform, const char* name, const MeshStyle& style) {
    using Clock = std::chrono::steady_clock;
    const std::vector<detail::Grid> grids = make_grids(landform, style);
    detail::Mesher mesher;
    std::size_t triangles = 0;
    // The fastest of many, since a JavaScript engine optimizes only what has run for a while.
    std::chrono::duration<double, std::milli> fastest = std::chrono::hours(1);
    for (int round = 0; round < 20; ++round) {
        const Clock::time_point start = Clock::now();
        triangles = 0;
        for (const detail::Grid& grid : grids)
            triangles += mesher.mesh(grid, {.style = style}).indices.size() / 3;
        fastest = std::min<decltype(fastest)>(fastest, Clock::now() - start);
    }
    std::printf(R"({"name": "%s/%s", "vectors": "%s", "milliseconds": %f, "triangles": %zu})"
                "\n",
                name, landform_names[static_cast<std::size_t>(landform)].data(), vectors,
                fastest.count(), triangles);
}

}  // namespace
}  // namespace karst::bench

int main() {
    using namespace karst::bench;
    const char* const vectors = choose_vectors();
    for (const Landform landform : {Landform::sphere, Landform::ground, Landform::caves}) {
        measure(vectors, landform, "karst", {.sharpness = 0});
        measure(vectors, landform, "karst-default", {});
    }
}
