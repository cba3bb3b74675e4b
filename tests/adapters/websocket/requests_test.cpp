#include "adapters/websocket/web_fixture.hpp"

namespace karst::test {
namespace {

using WebSocketRequests = WebFixture;

TEST_F(WebSocketRequests, ItServesItsOwnFilesAndNoOthers) {
    const std::string large(3'000'000, 'w');
    listen({.files = {{"index.html", "page"}, {"a b.wasm", large}, {"a b.wasm.gz", "packed"}}});
    TestBrowser browser(address);
    HttpAnswer page = browser.get("/?pack=x");
    EXPECT_EQ(page.body, "page");
    EXPECT_EQ(page.headers["Content-Type"], "text/html; charset=utf-8");
    EXPECT_EQ(browser.get("/", {{"If-None-Match", page.headers["ETag"]}}).status, 304U);
    EXPECT_EQ(browser.request("HEAD", "/").headers["Content-Length"], "4");
    EXPECT_TRUE(browser.get("/a%20b.wasm").body == large);
    HttpAnswer packed = browser.get("/a%20b.wasm", {{"Accept-Encoding", "br, gzip"}});
    EXPECT_EQ(packed.body, "packed");
    EXPECT_EQ(packed.headers["Content-Encoding"], "gzip");
    EXPECT_EQ(packed.headers["Content-Type"], "application/wasm");
    for (const char* path : {"/other", "/../index.html", "/%2e%2e/", "//", "/%", "/%0", "*"})
        EXPECT_EQ(browser.get(path).status, 404U) << path;
    EXPECT_EQ(browser.request("DELETE", "/").status, 405U);
    EXPECT_ANY_THROW(browser.get("/", {{"Cookie", std::string(20'000, 'c')}}));
}

TEST_F(WebSocketRequests, OnlyItsOwnPageAndTheListedOnesConnect) {
    listen({.origins = {"HTTPS://Game.example:443/"}});
    for (const std::string& origin : {"http://" + address, std::string("https://game.example")})
        EXPECT_EQ(TestBrowser(address).join(key, {{"Origin", origin}}), alive) << origin;
    for (const char* origin : {"null", "http://127.0.0.1:1", "http://game.example",
                               "https://game.example.other.example"}) {
        EXPECT_ANY_THROW(TestBrowser(address).upgrade({{"Origin", origin}})) << origin;
        EXPECT_EQ(TestBrowser(address).get("/socket", {{"Origin", origin}}).status, 403U);
    }
    EXPECT_ANY_THROW(TestBrowser(address).upgrade({{"Sec-WebSocket-Protocol", "chat"}}));
}

TEST_F(WebSocketRequests, WithNoCertificateItAnswersOnlyToLoopbackNames) {
    listen({.files = {{"index.html", "page"}}});
    TestBrowser browser(address);
    for (const char* host : {"localhost:9", "LOCALHOST", "[::1]:9", "127.0.0.2"})
        EXPECT_EQ(browser.get("/", {{"Host", host}}).status, 200U) << host;
    for (const char* host : {"rebound.example", "127.0.0.1.example", "localhost@a.example", ""})
        EXPECT_EQ(browser.get("/", {{"Host", host}}).status, 421U) << host;
    EXPECT_THAT(browser.get("/", {{"X-Forwarded-For", "192.0.2.1"}}).body, HasSubstr("proxy"));
}

TEST_F(WebSocketRequests, AProofHoldsForOneKeyOneUrlAndOneConnection) {
    listen();
    const std::string url = "http://" + address + "/socket";
    const auto refusal = [&](const std::function<std::string(const std::string&)>& prove) {
        TestBrowser browser(address);
        browser.write(prove(browser.upgrade()), true);
        return browser.reason_for_closing();
    };
    const auto with_header = [&](const nlohmann::json& header) {
        return refusal([&](const std::string& nonce) { return key.prove(url, nonce, header); });
    };
    std::string old = key.prove(url, TestBrowser(address).upgrade());
    EXPECT_THAT(refusal([&](auto&) { return old; }), HasSubstr("another connection"));
    EXPECT_THAT(refusal([&](auto& nonce) { return key.prove("https://a.example/socket", nonce); }),
                HasSubstr("is not for " + url));
    EXPECT_THAT(with_header({{"jwk", BrowserKey().jwk()}}), HasSubstr("wrong signature"));
    nlohmann::json off_curve = key.jwk();
    off_curve["y"] = off_curve["x"];
    EXPECT_THAT(with_header({{"jwk", off_curve}}), HasSubstr("wrong signature"));
    EXPECT_THAT(with_header({{"alg", "none"}}), HasSubstr("ES256"));
    EXPECT_THAT(with_header({{"jwk", 7}}), HasSubstr("ES256"));
    for (const std::string& text :
         {std::string(), std::string(".."), std::string("W10.W10.="), old + std::string(2048, 'A')})
        EXPECT_THAT(refusal([&](auto&) { return text; }), testing::StartsWith("refused: "));
    EXPECT_TRUE(server->poll().empty());
}

TEST_F(WebSocketRequests, WithACertificateItUsesTlsAndFollowsARenewal) {
    const std::filesystem::path file = folder.path() / "site.pem";
    BrowserKey().certify(file, "IP:127.0.0.1");
    listen({.certificate = file, .files = {{"index.html", "page"}}});
    TestBrowser player(address, file);
    EXPECT_EQ(player.get("/").body, "page");
    EXPECT_EQ(player.get("/", {{"Host", "karst.example"}}).status, 421U);
    EXPECT_EQ(player.join(key, {{"Origin", "https://" + address}}), alive);
    HttpAnswer plain = TestBrowser(address).get("/");
    EXPECT_EQ(plain.status, 307U);
    EXPECT_EQ(plain.headers["Location"], "https://" + address + "/");
    EXPECT_ANY_THROW(TestBrowser(address).upgrade());

    BrowserKey().certify(file, "DNS:karst.example");
    last_write_time(file, last_write_time(file) + std::chrono::seconds(5));
    EXPECT_EQ(TestBrowser(address, file).get("/", {{"Host", "karst.example"}}).body, "page");
    send(next(Kind::connected).peer, Channel::live, std::string(60'000, 'x'));
    EXPECT_EQ(player.read().size(), 60'001U);
}

TEST_F(WebSocketRequests, BehindAProxyThatGivesTheUrlAndTheAddress) {
    listen({.proxy = "https://example.org/karst/"});
    const Headers headers = {{"Origin", "https://example.org"},
                             {"X-Forwarded-For", "192.0.2.1, 2001:db8::7"}};
    TestBrowser browser(address);
    EXPECT_EQ(browser.join(key, headers, "https://example.org/karst/socket"), alive);
    EXPECT_EQ(server->remote_address(next(Kind::connected).peer), "[2001:db8::7]:0");
    EXPECT_THAT(TestBrowser(address).join(key, headers), HasSubstr("is not for"));
    EXPECT_ANY_THROW(TestBrowser(address).upgrade({{"Origin", "http://" + address}}));
}

TEST_F(WebSocketRequests, BadSettingsAreRefusedWithTheCause) {
    const auto cause = [](const WebSocketDef& def) {
        const auto made = WebSocketTransport::listen(def);
        return made ? "it listens" : made.error().message;
    };
    const std::filesystem::path one = folder.path() / "one.pem", two = folder.path() / "two.pem";
    BrowserKey().certify(one, "DNS:localhost");
    BrowserKey().certify(two, "DNS:localhost");
    listen();
    EXPECT_THAT(cause({"0.0.0.0:0"}), HasSubstr("need a certificate or a proxy"));
    EXPECT_THAT(cause({"7780"}), HasSubstr("HOST:PORT"));
    EXPECT_THAT(cause({address}), HasSubstr("in use"));
    EXPECT_THAT(cause({address, folder.path() / "none"}), HasSubstr("No such file"));
    EXPECT_THAT(cause({address, one, two}), HasSubstr("two.pem"));
    EXPECT_THAT(cause({address, {}, two}), HasSubstr("no certificate"));
    EXPECT_THAT(cause({.address = address, .proxy = "http://example.org"}), HasSubstr("https://"));
    EXPECT_THAT(cause({.address = address, .origins = {"*"}}), HasSubstr("an origin is"));
    EXPECT_THAT(cause({.address = address, .max_peers = 0}), HasSubstr("max_peers"));
}

}  // namespace
}  // namespace karst::test
