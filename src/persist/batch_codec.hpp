#pragma once

#include <functional>

#include "persist/save_batch.hpp"

// A batch as blobs under a prefix, for a journal and for kept changes. Making them reads nothing
// from the storage, which may be away. docs/save-format.md gives the bytes.
namespace karst::detail {

/// One blob, which is encoded only if it is written.
struct BatchBlob {
    /// Two blobs of one key are equal if these two are.
    std::shared_ptr<const void> source;
    Bytes start;
    std::function<void(ByteWriter&)> write_rest;

    Storage::Write write(std::string key) const;
};

/// By the part of each key that follows the prefix.
std::map<std::string, BatchBlob> blobs_of(const SaveBatch& batch, const std::string& reason);

/// The contents of a group of those, with their checksums found right.
class StoredBatch {
public:
    /// None if there is nothing under the prefix.
    static Result<std::optional<StoredBatch>> read(Storage& storage, const std::string& prefix);

    const SaveStamp& mark() const { return blank_.mark; }
    /// Whether it was written on top of a save that has this stamp, or on a later one of that run.
    bool follows(const SaveStamp& last) const {
        return last.run == mark().run ? last.save < mark().save
                                      : last.run != 0 && last.run == blank_.stored_run;
    }
    KeptChanges describe() const;
    /// Of all that it holds.
    std::uint64_t hash() const;
    /// Its volumes read from the pager's storage: the save, which has the assets that this lacks.
    Result<SaveBatch> decode(Pager& pager, const Generators& generators) const;

private:
    std::map<std::string, Bytes> blobs_;
    SaveBatch blank_;
    std::string reason_;
};

}  // namespace karst::detail
