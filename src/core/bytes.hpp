#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <karst/storage.hpp>

// Fixed-size numbers are little-endian. The others take seven bits a byte, lowest first.
namespace karst::detail {

inline ByteView bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }
inline std::string text_in(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

class ByteWriter {
public:
    ByteWriter& byte(std::uint8_t value);
    ByteWriter& fixed(std::uint64_t value);
    ByteWriter& real(double value);
    ByteWriter& natural(std::uint64_t value);
    ByteWriter& integer(std::int64_t value);
    ByteWriter& raw(ByteView bytes);
    /// Its length, then its bytes.
    ByteWriter& block(ByteView bytes) { return natural(bytes.size()).raw(bytes); }
    ByteWriter& text(std::string_view value) { return block(bytes_of(value)); }

    const Bytes& bytes() const { return bytes_; }
    Bytes take() { return std::move(bytes_); }

private:
    Bytes bytes_;
};

/// Reading past the end or out of range gives a value in range and marks the reader as failed, so a
/// decoder checks once, at its end.
class ByteReader {
public:
    explicit ByteReader(ByteView bytes) : rest_(bytes) {}

    std::uint8_t byte();
    std::uint64_t fixed();
    double real();
    std::uint64_t natural(std::uint64_t most = UINT64_MAX);
    /// At most `most` either side of zero.
    std::int64_t integer(std::int64_t most);
    /// The length of a list whose items each take at least a byte.
    std::size_t count() { return static_cast<std::size_t>(natural(rest_.size())); }
    ByteView raw(std::size_t size);
    ByteView block() { return raw(count()); }
    ByteView rest() { return raw(rest_.size()); }
    std::string text();

    template <class Enum>
    Enum choice(Enum last) {
        return static_cast<Enum>(natural(static_cast<std::uint64_t>(last)));
    }

    void fail();
    bool failed() const { return failed_; }
    bool at_end() const { return rest_.empty(); }
    /// Whether all was read, and nothing more.
    bool done() const { return !failed_ && at_end(); }

private:
    ByteView rest_;
    bool failed_ = false;
};

}  // namespace karst::detail
