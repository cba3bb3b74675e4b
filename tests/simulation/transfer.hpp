#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

// Values as bytes, for another process of this same program. A struct that cannot be copied byte
// for byte lists its members in `static auto fields(auto& it)`.
namespace karst::simulation {

template <class T>
void write_value(std::string& out, const T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
        out.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { value.size(); }) {
        write_value(out, value.size());
        for (const auto& item : value) write_value(out, item);
    } else if constexpr (requires { value.first; }) {
        write_value(out, value.first);
        write_value(out, value.second);
    } else {
        std::apply([&](const auto&... field) { (write_value(out, field), ...); }, T::fields(value));
    }
}

template <class T>
T read_value(std::string_view& in) {
    T value{};
    if constexpr (std::is_trivially_copyable_v<T>) {
        std::memcpy(&value, in.data(), sizeof value);
        in.remove_prefix(sizeof value);
    } else if constexpr (requires { value.size(); }) {
        for (auto left = read_value<std::size_t>(in); left > 0; --left) {
            if constexpr (requires { typename T::mapped_type; }) {
                auto& slot = value[read_value<typename T::key_type>(in)];
                slot = read_value<typename T::mapped_type>(in);
            } else {
                value.insert(value.end(), read_value<typename T::value_type>(in));
            }
        }
    } else {
        const auto fill = [&]<class Field>(Field& field) { field = read_value<Field>(in); };
        std::apply([&](auto&... field) { (fill(field), ...); }, T::fields(value));
    }
    return value;
}

}  // namespace karst::simulation
