#pragma once

#include "core/deadline.hpp"
#include "persist/account.hpp"
#include "save/leases.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

/// Keeps a storage up with a world. One save is under way at a time, so none lands on a newer one.
class Saver final : ChangeListener {
public:
    /// A storage that is not durable only takes what memory has no room for, a little at a time.
    Saver(VolumeSet& volumes, const SaveOptions& options, bool is_durable);
    ~Saver() override;

    bool is_durable() const { return is_durable_; }
    Leases& leases() { return leases_; }
    void note_format(int format) { lacks_format_ = format == 0; }

    /// Adds a volume, whose lease it has, to the world. `stored` is the head that the storage has.
    /// It takes the place of any volume of its name, whose edits are all saved.
    void admit(std::shared_ptr<VolumeState> volume, Head head, const std::optional<Head>& stored);
    /// Takes it out of the world now, and gives up its lease once that is saved.
    void dismiss(VolumeId volume, SavedVolume::State state);
    /// Whether the world has a volume of that name.
    bool has(const std::string& name) const {
        return accounts_.contains(name) && !accounts_.at(name).is_leaving();
    }
    Standing::Origin origin_of(const std::string& name) {
        return accounts_.at(name).standing().origin;
    }
    /// Waits until a volume of that name that was dismissed is gone.
    Result<> see_off(const std::string& name);

    Result<> set_data(std::string_view key, std::optional<Bytes> value);
    Result<std::optional<Bytes>> data(std::string_view key) const;

    /// Takes in a save that has ended, and begins the next if it is due. `is_pressed` says that
    /// memory is short.
    void update(double seconds, bool is_pressed);
    SaveId save_soon();
    Result<> save();
    bool has_changes() const;

private:
    /// Runs out by the world's clock or the real one.
    struct Timer {
        double seconds_left;
        Deadline deadline{seconds_left};
    };

    void changed(const VolumeState& volume, const Record& record, const VoxelEdit* edit) override;
    void rebased(const VolumeState& volume, const VoxelBox& box) override;
    void listed(const PlantId& id) override;
    void posed(const VolumeState& volume) override;
    void placed(const VolumeState& volume, VolumeEvent::Kind how) override;

    void start_timer();
    void begin(JobSystem* jobs, std::size_t most_chunks);
    Result<> collect();
    void settle(const Batch& batch, const Receipt& receipt);
    void give_up(const std::string& name);

    double interval_;
    bool is_shared_, is_durable_;
    bool lacks_format_ = false;
    Leases leases_;
    std::map<std::string, Account> accounts_;
    std::map<std::string, std::shared_ptr<const Bytes>, std::less<>> data_;  ///< Not yet saved.

    SaveId last_;  ///< That was begun.
    std::optional<Timer> timer_;
    bool is_wanted_ = false;     ///< As soon as can be.
    bool has_failed_ = false;    ///< Whether the last save did.
    std::optional<Error> loss_;  ///< Of changes with a lease, which the next `save` owns up to.
    std::shared_ptr<const Batch> batch_;
    std::optional<Background<Receipt>> writing_;
};

}  // namespace karst::detail
