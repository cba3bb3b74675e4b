#pragma once

#include <ostream>
#include <sstream>
#include <string>

#include <karst/geometry.hpp>
#include <karst/material.hpp>
#include <karst/storage.hpp>
#include <karst/voxels.hpp>

namespace karst::simulation {

inline std::ostream& operator<<(std::ostream& out, Vec3 v) {
    return out << v.x << ' ' << v.y << ' ' << v.z;
}

inline std::ostream& operator<<(std::ostream& out, WorldPos p) { return out << p - WorldPos{}; }

inline std::ostream& operator<<(std::ostream& out, VoxelIndex i) {
    return out << i.x << ' ' << i.y << ' ' << i.z;
}

inline std::ostream& operator<<(std::ostream& out, const Amounts& amounts) {
    out << '{';
    for (const Amount& amount : amounts)
        out << (&amount == amounts.data() ? "" : ", ") << amount.voxels << ' ' << amount.name;
    return out << '}';
}

inline std::string text_in(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// The parts, one after another. Points are three numbers with spaces between.
template <class... Parts>
std::string text(const Parts&... parts) {
    std::ostringstream out;
    out.precision(9);
    out << std::boolalpha;
    (out << ... << parts);
    return out.str();
}

}  // namespace karst::simulation
