// Times the meshing benchmarks with 128-bit vectors, and prints a line of JSON for each.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <numeric>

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
    // Each block's fastest time, since a JavaScript engine optimizes only what has run for a while,
    // and since other programs interrupt a whole round more often than not.
    std::vector<Clock::duration> fastest(grids.size(), Clock::duration::max());
    for (int round = 0; round < 10; ++round) {
        triangles = 0;
        for (std::size_t i = 0; i < grids.size(); ++i) {
            const Clock::time_point start = Clock::now();
            triangles += mesher.mesh(grids[i], {.style = style}).indices.size() / 3;
            fastest[i] = std::min(fastest[i], Clock::now() - start);
        }
    }
    const std::chrono::duration<double, std::milli> total =
        std::accumulate(fastest.begin(), fastest.end(), Clock::duration());
    std::printf(R"({"name": "%s/%s", "vectors": "%s", "milliseconds": %f, "triangles": %zu})"
                "\n",
                name, landform_names[static_cast<std::size_t>(landform)].data(), vectors,
                total.count(), triangles);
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
