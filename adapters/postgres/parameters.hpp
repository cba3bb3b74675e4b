#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <karst/storage.hpp>

// Values in PostgreSQL's binary form, in which nothing needs quoting. A bytea is its own bytes.
namespace karst::postgres {

std::string to_bigint(std::uint64_t number);
std::uint64_t from_bigint(std::string_view bytes);

/// Of one dimension, with no nulls.
class Array {
public:
    enum class Of : std::uint32_t { bytea = 17, bigint = 20 };  ///< As in pg_type.

    explicit Array(Of type);
    void add(std::string_view element);
    bool empty() const { return count_ == 0; }
    std::string_view bytes() const { return bytes_; }

private:
    std::string bytes_;
    std::uint32_t count_ = 0;
};

struct LeaseArrays {
    explicit LeaseArrays(std::span<const Storage::Lease> leases);

    Array names{Array::Of::bytea}, tokens{Array::Of::bigint};
};

}  // namespace karst::postgres
