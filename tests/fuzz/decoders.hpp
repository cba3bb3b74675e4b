#pragma once

#include <vector>

#include <karst/storage.hpp>

namespace karst::test {

/// Something that reads bytes from outside, and what a program does next with the result.
struct Decoder {
    const char* name;
    /// Whether it took the bytes. It throws if a promise about the result is broken.
    bool (*run)(ByteView bytes);
    /// Bytes that it takes.
    std::vector<Bytes> (*samples)();
};

const std::vector<Decoder>& all_decoders();
/// The last of those.
std::vector<Decoder> program_decoders();

}  // namespace karst::test
