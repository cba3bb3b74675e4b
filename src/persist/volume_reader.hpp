#pragma once

#include "persist/layout_matcher.hpp"

namespace karst::detail {

/// Leases and reads the volumes that are asked for in play, on a worker if there is one.
class VolumeReader {
public:
    /// The volume that was asked for, which the save may lack, and then its fragments.
    using Reading = Result<std::vector<Candidate>>;

    /// With no `jobs` each is read at once.
    VolumeReader(const LayoutMatcher& matcher, Leases& leases, JobSystem* jobs)
        : matcher_(matcher), leases_(leases), jobs_(jobs) {}

    /// Null until it has been read. One that nobody asks for again is forgotten after a while.
    const Reading* ask(const std::string& name);
    /// Waits for it, and forgets it.
    Reading take(const std::string& name);
    void forget(const std::string& name) { requests_.erase(name); }
    /// Once for each update of the world.
    void update();

private:
    struct Request {
        Request(Leases& leases, const std::string& name, std::uint64_t number)
            : lease(leases, name), serial(number) {}

        Leases::Want lease;
        std::uint64_t serial;
        int idle_updates = 0;
        std::optional<Reading> reading;
    };
    struct Answer {
        std::string name;
        std::uint64_t serial = 0;
        Reading reading;
    };

    Reading read(const std::string& name) const;
    /// Takes in what the worker has read, and gives it the requests since.
    void exchange();
    void collect();

    const LayoutMatcher& matcher_;
    Leases& leases_;
    JobSystem* jobs_;
    std::map<std::string, Request> requests_;
    std::uint64_t last_serial_ = 0;
    std::optional<BackgroundJob<std::vector<Answer>>> reading_;
};

}  // namespace karst::detail
