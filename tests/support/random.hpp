#pragma once

#include <cstdint>
#include <random>

#include <karst/geometry.hpp>

namespace karst::test {

/// The same numbers for a seed with every standard library.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    int below(int limit) { return static_cast<int>(engine_() % static_cast<unsigned>(limit)); }
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
    }
    Vec3 offset(double reach) {
        return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace karst::test
