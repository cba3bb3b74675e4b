#include "core/bytes.hpp"

#include <bit>

namespace karst::detail {

ByteWriter& ByteWriter::byte(std::uint8_t value) {
    bytes_.push_back(std::byte{value});
    return *this;
}

ByteWriter& ByteWriter::fixed(std::uint64_t value) {
    for (int shift = 0; shift < 64; shift += 8) byte(static_cast<std::uint8_t>(value >> shift));
    return *this;
}

ByteWriter& ByteWriter::real(double value) { return fixed(std::bit_cast<std::uint64_t>(value)); }

ByteWriter& ByteWriter::natural(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) byte(static_cast<std::uint8_t>(value | 0x80));
    return byte(static_cast<std::uint8_t>(value));
}

ByteWriter& ByteWriter::integer(std::int64_t value) {
    return natural(static_cast<std::uint64_t>(value << 1) ^
                   static_cast<std::uint64_t>(value >> 63));
}

ByteWriter& ByteWriter::raw(ByteView bytes) {
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    return *this;
}

std::uint8_t ByteReader::byte() {
    const ByteView one = raw(1);
    return one.empty() ? std::uint8_t{0} : static_cast<std::uint8_t>(one[0]);
}

std::uint64_t ByteReader::fixed() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 8) value |= std::uint64_t{byte()} << shift;
    return value;
}

double ByteReader::real() { return std::bit_cast<double>(fixed()); }

std::uint64_t ByteReader::natural(std::uint64_t most) {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        const std::uint64_t next = byte();
        value |= (next & 0x7f) << shift;
        if (value > most) break;
        if (next < 0x80) return value;
    }
    fail();
    return 0;
}

std::int64_t ByteReader::integer(std::int64_t most) {
    const std::uint64_t folded = natural(static_cast<std::uint64_t>(most) * 2);
    return static_cast<std::int64_t>((folded >> 1) ^ (0 - (folded & 1)));
}

ByteView ByteReader::raw(std::size_t size) {
    if (size > rest_.size()) {
        fail();
        return {};
    }
    const ByteView bytes = rest_.first(size);
    rest_ = rest_.subspan(size);
    return bytes;
}

std::string ByteReader::text() {
    const ByteView bytes = block();
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void ByteReader::fail() {
    failed_ = true;
    rest_ = {};
}

}  // namespace karst::detail
