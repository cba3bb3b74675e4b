#pragma once

#include <cstddef>
#include <cstdint>
#include <random>

#include <karst/geometry.hpp>

namespace karst::sandbox {

/// Seeded chance, alike with every standard library.
class Random {
public:
    explicit Random(std::uint32_t seed) : engine_(seed) {}

    double between(double least, double most) {
        return least + (most - least) * static_cast<double>(engine_()) / 0x1p32;
    }
    std::size_t below(std::size_t count) { return engine_() % count; }
    Vec3 direction() { return normalized({between(-1, 1), between(-1, 1), between(-1, 1)}); }

private:
    std::mt19937 engine_;
};

}  // namespace karst::sandbox
