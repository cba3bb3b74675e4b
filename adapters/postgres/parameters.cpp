#include "parameters.hpp"

namespace karst::postgres {
namespace {

std::string to_integer(std::size_t number) { return to_bigint(number).substr(4); }

}  // namespace

std::string to_bigint(std::uint64_t number) {
    std::string bytes;
    for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(number >> shift);
    return bytes;
}

std::uint64_t from_bigint(std::string_view bytes) {
    std::uint64_t number = 0;
    for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
    return number;
}

// The dimensions, whether there are nulls, the type, the count and the first index.
Array::Array(Of type)
    : bytes_(to_integer(1) + to_integer(0) + to_integer(static_cast<std::uint32_t>(type)) +
             to_integer(0) + to_integer(1)) {}

void Array::add(std::string_view element) {
    constexpr std::size_t count_offset = 12;
    bytes_.replace(count_offset, 4, to_integer(++count_));
    bytes_.append(to_integer(element.size())).append(element);
}

LeaseArrays::LeaseArrays(std::span<const Storage::Lease> leases) {
    for (const Storage::Lease& lease : leases) {
        names.add(lease.name);
        tokens.add(to_bigint(lease.token));
    }
}

}  // namespace karst::postgres
