// A server and two clients over QUIC. The server pays each player for the gold that they dig, and
// saves their coins with the holes in world.db. After a restart each is paid into the same purse.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Text;
using Karst;

sealed class Mine : IDisposable
{
    public const int CoinsPerVoxel = 3;

    readonly Func<string, double> placeOf;
    readonly Server server;

    public Mine(Func<string, double> placeOf)
    {
        this.placeOf = placeOf;
        Setting[] veins =
            { new Setting("veins.0.material", "gold"), new Setting("veins.0.share", "0.3") };
        var ground = new VolumeDef { Name = "mine", Edges = new Vec3(64, 32, 64),
            Settings = veins };
        // The world keeps the database open for as long as it needs it.
        using (Database save = Sqlite.Open("world.db", null))
            World = World.Create(
                new WorldDef { Volumes = new[] { ground }, Database = save, HasNoVisuals = true });
        Link = Quic.Listen(new QuicDef { Address = "127.0.0.1:0", Identity = "server.key" });
        server = World.ServerCreate(Link, new ServerDef { Digger = new DiggerDef { Reach = 20 } });
    }

    public World World { get; }
    public Transport Link { get; }

    public void Update(double seconds)
    {
        server.Update(seconds, happened =>
        {
            if (happened.Kind != NetEventKind.Joined) return;
            double x = placeOf(happened.Owner);
            var body = new Capsule(new Vec3(x, 0.4, 0), new Vec3(x, 1.4, 0), 0.4);
            server.Place(happened.Id, body, new Vec3(x, 1.6, 0));
            server.Send(happened.Id, CoinsOf(happened.Owner), true);
        });
        World.Update(seconds);
        World.Events(Pay);
    }

    public void Dispose()
    {
        server.Dispose();
        Link.Dispose();
        World.Dispose();
    }

    byte[] CoinsOf(string owner) =>
        World.DataOrNull("coins/" + owner) ?? Encoding.UTF8.GetBytes("0");

    // Straight after the update, so that every save has both the hole and its coins, or neither.
    void Pay(Event edit)
    {
        if (edit.Kind != EventKind.Edited || edit.Owner == "") return;
        long gold = edit.Dug.Voxels("gold") + edit.Fell.Voxels("gold") - edit.Built.Voxels("gold");
        long coins = long.Parse(Encoding.UTF8.GetString(CoinsOf(edit.Owner)));
        coins += CoinsPerVoxel * gold;
        World.SetData("coins/" + edit.Owner, Encoding.UTF8.GetBytes(coins.ToString()));
        uint peer = server.PeerOf(edit.Author);
        if (peer != 0) server.Send(peer, CoinsOf(edit.Owner), true);
    }
}

sealed class Miner
{
    public string Name, Identity;
    public double X;
    public int Swings;
    public Client Client;
    public long? Coins;  // As the server last said.
    public long Earned;  // By this player's own count, over all runs.
    public int Replies;

    public void Join(string address)
    {
        using (Transport link =
            Quic.Connect(new QuicDef { Address = address, Identity = Name + ".key" }))
        {
            Identity = Quic.Identity(link);
            Client = link.ClientCreate(new WorldDef { HasNoVisuals = true }, null);
        }
        Coins = null;
    }

    public void Update(double seconds) => Client?.Update(seconds, happened =>
    {
        if (happened.Kind == NetEventKind.Message)
            Coins = long.Parse(Encoding.UTF8.GetString(happened.Message.ToArray()));
        if (happened.Kind != NetEventKind.Reply) return;
        if (happened.Status != Status.Ok) throw new KarstException(happened.Status, happened.Text);
        EditResult dig = happened.Result;
        Earned += Mine.CoinsPerVoxel
            * (dig.DugAmounts.Voxels("gold") + dig.FellAmounts.Voxels("gold"));
        ++Replies;
    });
}

static class ServerInCSharp
{
    static void Until(string goal, Func<bool> isReached, Mine mine, Miner[] miners)
    {
        var clock = Stopwatch.StartNew();
        do
        {
            if (clock.Elapsed.TotalSeconds > 60)
                throw new TimeoutException("Still waiting for " + goal);
            Quic.Wait(mine.Link, 0.002);
            mine.Update(0.05);
            foreach (Miner miner in miners) miner.Update(0.05);
        }
        while (!isReached());
    }

    // One run of the server. It gives the world's hash at the end.
    static ulong Play(Miner[] miners, ulong? savedHash)
    {
        using (var mine = new Mine(owner => miners.Single(it => it.Identity == owner).X))
        {
            if (savedHash.HasValue && mine.World.Hash() != savedHash)
                throw new Exception("The holes are gone.");
            foreach (Miner miner in miners)
            {
                miner.Join(Quic.LocalAddress(mine.Link));
                Until(miner.Name + "'s saved coins",
                    () => miner.Coins == miner.Earned, mine, miners);
            }
            foreach (Miner miner in miners)
            {
                for (int swing = 0; swing < miner.Swings; ++swing)
                {
                    int replies = miner.Replies;
                    miner.Client.Use(new ToolRequest { Aim = new Vec3(0.3, -1, 0) });
                    Until("a reply", () => miner.Replies > replies, mine, miners);
                }
            }
            ulong hash = mine.World.Hash();
            Until("the pay", () => miners.All(it => it.Coins == it.Earned), mine, miners);
            Until("the ground",
                () => miners.All(it => it.Client.World().Hash() == hash), mine, miners);
            mine.World.Save();
            foreach (Miner miner in miners)
            {
                Console.WriteLine($"{miner.Name} has {miner.Coins} coins");
                miner.Client.Dispose();
                miner.Client = null;
            }
            return hash;
        }
    }

    static int Main()
    {
        var ann = new Miner { Name = "ann", X = -10, Swings = 6 };
        var bob = new Miner { Name = "bob", X = 10, Swings = 3 };
        ulong hash = Play(new[] { ann, bob }, null);
        long before = bob.Earned;
        Console.WriteLine("The server restarts, and they join in the other order.");
        Play(new[] { bob, ann }, hash);
        bool wereBothPaid = before > 0 && bob.Earned > before && ann.Earned > 0;
        return wereBothPaid && ann.Earned != bob.Earned ? 0 : 1;
    }
}
