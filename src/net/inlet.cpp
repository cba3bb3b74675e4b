#include "net/inlet.hpp"

namespace karst::detail {

std::optional<Bytes> Inlet::take() {
    while (true) {
        if (std::optional<Bytes> bytes = take_bulk()) return bytes;
        if (live_.empty() || bulk_taken_ < awaited_) return {};
        Bytes bytes = std::move(live_.front());
        live_.pop_front();
        ++live_since_bulk_;
        ByteReader in(bytes);
        if (in.natural() != static_cast<std::uint64_t>(ToClient::after)) return bytes;
        awaited_ += in.natural(UINT32_MAX);
        if (!in.done()) return Bytes{};
    }
}

std::optional<Bytes> Inlet::take_bulk() {
    while (!bulk_.empty()) {
        ByteReader in(bulk_.front());
        const std::uint64_t after_live = in.natural();
        if (after_live > live_since_bulk_) break;
        live_since_bulk_ -= after_live;
        ++bulk_taken_;
        std::optional<Bytes> whole = unwrap(in.rest());
        bulk_.pop_front();
        if (whole) return whole;
    }
    return {};
}

std::optional<Bytes> Inlet::unwrap(ByteView bytes) {
    ByteReader in(bytes);
    if (in.natural() != static_cast<std::uint64_t>(ToClient::parcel))
        return Bytes(bytes.begin(), bytes.end());
    Bytes& parcel = parcels_[in.natural(1)];
    const std::uint64_t left = in.natural(max_parcel_bytes);
    const ByteView part = in.rest();
    if (in.failed() || parcel.size() + left > max_parcel_bytes) return Bytes{};
    parcel.insert(parcel.end(), part.begin(), part.end());
    return left == 0 ? std::optional(std::exchange(parcel, {})) : std::nullopt;
}

}  // namespace karst::detail
