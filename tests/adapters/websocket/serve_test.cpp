#include "adapters/websocket/web_fixture.hpp"
#include "apps/program.hpp"

namespace karst::test {
namespace {

using namespace std::string_literals;

const std::string hello = frame(0, "\0\5karst\2\0"s);

/// `karst serve --web`.
class ServeWeb : public testing::Test {
protected:
    void launch(std::vector<std::string> options) {
        write_file(folder, "flat.toml", flat_scene);
        options.insert(options.begin(),
                       {"serve", "flat.toml", "--json", "--no-save", "--listen", "127.0.0.1:0"});
        server = std::make_unique<Program>(folder, options);
    }

    void start(std::vector<std::string> options = {}) {
        options.insert(options.end(), {"--web", "127.0.0.1:0"});
        launch(options);
        const Json first = server->read_json();
        quic = first.at("listening");
        web = first.at("web");
    }

    std::string failure(const std::vector<std::string>& options) {
        launch(options);
        EXPECT_EQ(server->wait(), 2);
        return server->errors();
    }

    TestBrowser greet(const BrowserKey& key, const std::string& password = {}) const {
        TestBrowser browser(web);
        EXPECT_EQ(browser.join(key), alive);
        browser.write(hello);
        if (password.empty()) return browser;
        EXPECT_THAT(browser.read(), testing::StartsWith(frame(0, "\xff\0"s)));
        browser.write(frame(0, "\xff\4" + password));
        return browser;
    }

    void await_players(std::size_t count) const {
        await("the players",
              [&] { return server->order("players").at("players").size() == count; });
    }

    ScratchFolder folder;
    std::unique_ptr<Program> server;
    std::string quic, web;
};

TEST_F(ServeWeb, BrowsersAndNativeClientsShareTheLimitOfPlayers) {
    start({"--max-players", "2"});
    const BrowserKey key;
    TestBrowser browser = greet(key);
    Program native(folder, {"join", quic, "--json"});
    await_players(2);
    EXPECT_THAT(server->order("players").dump(), HasSubstr(key.identity()));
    EXPECT_THAT(greet({}).reason_for_closing(), HasSubstr("full"));
    browser.write(frame(6, "the player has left"));
    await_players(1);
    EXPECT_EQ(native.hash(), server->hash());
}

TEST_F(ServeWeb, GuessesFromBrowsersAreSlowAndKeepNoKnownPlayerOut) {
    start({"--password", "sesame"});
    const BrowserKey ann;
    TestBrowser first = greet(ann, "sesame");
    await_players(1);
    first.write(frame(6, "the player has left"));
    await_players(0);

    const auto started = std::chrono::steady_clock::now();
    for (const char* guess : {"sesam", "sesame ", "SESAME", "x"})
        EXPECT_EQ(greet({}, guess).reason_for_closing(), "refused: the password is wrong");
    EXPECT_GE(std::chrono::steady_clock::now() - started, std::chrono::milliseconds(1900));

    std::vector<TestBrowser> guesses;
    guesses.reserve(100);
    for (int i = 0; i < 100; ++i) guesses.push_back(greet({}, "guess"));
    const TestBrowser again = greet(ann, "sesame");
    await_players(1);
}

TEST_F(ServeWeb, TheAllowListHoldsForBrowsers) {
    const BrowserKey ann, bob;
    write_file(folder, "allow", ann.identity() + " Ann\n");
    start({"--allow", "allow"});
    EXPECT_THAT(greet(bob).reason_for_closing(), HasSubstr("lacks the identity " + bob.identity()));
    const TestBrowser browser = greet(ann);
    await_players(1);
}

TEST_F(ServeWeb, ItIsNotOpenedToTheNetworkByMistake) {
    EXPECT_THAT(failure({"--web", "0.0.0.0:0", "--open"}), HasSubstr("--web-cert"));
    EXPECT_THAT(failure({"--web", "127.0.0.1:0", "--web-proxy", "https://example.org"}),
                HasSubstr("anyone who can reach https://example.org could join"));
    EXPECT_THAT(failure({"--web-proxy", "https://example.org"}), HasSubstr("requires --web"));
    EXPECT_THAT(failure({"--web", ""}), HasSubstr("HOST:PORT"));
}

TEST_F(ServeWeb, APageOfOnesOwnIsServedWithoutLinksOrHiddenFiles) {
    create_directories(folder.path() / "page/.git");
    EXPECT_THAT(failure({"--web", "127.0.0.1:0", "--web-page", "page"}), HasSubstr("index.html"));
    write_file(folder, "page/index.html", "mine");
    write_file(folder, "page/.git/config", "hidden");
    std::filesystem::create_symlink("../flat.toml", folder.path() / "page/link");
    start({"--web-page", "page"});
    TestBrowser browser(web);
    EXPECT_EQ(browser.get("/").body, "mine");
    EXPECT_EQ(Json::parse(browser.get("/server.json").body).at("socket"), "socket");
    for (const char* path : {"/link", "/.git/config", "/../flat.toml", "/flat.toml"})
        EXPECT_EQ(browser.get(path).status, 404U) << path;
}

TEST_F(ServeWeb, WithoutItsPageItSaysHowToMakeIt) {
    create_directories(folder.path() / "bin");
    write_file(folder, "flat.toml", flat_scene);
    const std::filesystem::path copy = folder.path() / "bin/karst";
    std::filesystem::copy_file(program_path(), copy);
    ChildProcess alone({copy, "serve", "flat.toml", "--no-save", "--listen", "127.0.0.1:0", "--web",
                        "127.0.0.1:0"},
                       folder.path());
    web = Json::parse(alone.read_line().value_or(alone.errors())).at("web");
    EXPECT_THAT(alone.errors(), HasSubstr("./dev web"));
    EXPECT_THAT(TestBrowser(web).get("/").body, HasSubstr("./dev web"));
}

}  // namespace
}  // namespace karst::test
