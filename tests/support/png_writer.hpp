#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <stdexcept>
#include <string>

// Writes PNG from its specification, uncompressed, so that tests of the reader do not rest on the
// library that it uses, and need none.
namespace karst::test {

inline std::string big_endian(std::uint32_t value, int bytes = 4) {
    std::string out;
    for (int i = bytes - 1; i >= 0; --i) out += static_cast<char>(value >> (8 * i));
    return out;
}

inline std::string png_chunk(const std::string& type, const std::string& data) {
    const std::string body = type + data;
    std::uint32_t crc = ~0U;
    for (const char byte : body) {
        crc ^= static_cast<unsigned char>(byte);
        for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xedb88320U);
    }
    return big_endian(static_cast<std::uint32_t>(data.size())) + body + big_endian(~crc);
}

/// A zlib stream of stored blocks.
inline std::string stored_zlib(const std::string& data) {
    std::string out = "\x78\x01";
    for (std::size_t at = 0; at < data.size(); at += 0xffff) {
        const std::size_t size = std::min<std::size_t>(data.size() - at, 0xffff);
        out += static_cast<char>(at + size == data.size());
        for (const std::size_t byte : {size, size >> 8, ~size, ~size >> 8}) {
            out += static_cast<char>(byte);
        }
        out.append(data, at, size);
    }
    std::uint32_t low = 1, high = 0;
    for (const char byte : data) {
        low = (low + static_cast<unsigned char>(byte)) % 65521;
        high = (high + low) % 65521;
    }
    return out + big_endian(high << 16 | low);
}

/// A grey PNG whose header says `columns` by `rows`, whether or not `scanlines` holds as much.
inline std::string grey_png(int columns, int rows, int bit_depth, const std::string& scanlines) {
    const std::string header = big_endian(columns) + big_endian(rows) +
                               static_cast<char>(bit_depth) + std::string(4, '\0');
    return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", header) +
           png_chunk("IDAT", stored_zlib(scanlines)) + png_chunk("IEND", "");
}

/// `bit_depth` is 8 or 16; `samples` go row after row.
inline void write_grey_png(const std::filesystem::path& path, int columns, int rows, int bit_depth,
                           std::span<const std::uint16_t> samples) {
    std::string scanlines;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        if (i % columns == 0) scanlines += '\0';  // Each row names its filter: none.
        scanlines += big_endian(samples[i], bit_depth / 8);
    }
    std::ofstream file(path, std::ios::binary);
    file << grey_png(columns, rows, bit_depth, scanlines);
    if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
}

}  // namespace karst::test
