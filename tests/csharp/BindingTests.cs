// Tests each way in which the binding passes values, callbacks and handles: BindingTests.exe NAME
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Karst;

static class BindingTests
{
    static readonly Bounds NearOrigin = new Bounds(new Vec3(-16, -8, -16), new Vec3(16, 8, 16));
    static readonly Capsule Body = new Capsule(new Vec3(0, 0.4, 0), new Vec3(0, 1.4, 0), 0.4);

    public static void EveryFunctionIsInTheNativeLibrary()
    {
        Type functions = typeof(World).Assembly.GetType("Karst.Native.Functions");
        MethodInfo[] imports = functions.GetMethods(BindingFlags.NonPublic | BindingFlags.Static);
        Expect(imports.Any(it => it.Name == "karst_navigation_search"));
        foreach (MethodInfo import in imports) Marshal.Prelink(import);
    }

    public static void TextAndBytesGoBothWays()
    {
        using (World world = Field())
        {
            world.SetData("höhle/🪨", new byte[] { 1, 0, 2 });
            Expect(world.Data("höhle/🪨").SequenceEqual(new byte[] { 1, 0, 2 }));
            world.SetData("höhle/🪨", new byte[0]);
            Expect(world.DataOrNull("höhle/🪨").Length == 0);
            world.SetData("höhle/🪨", null);
            Expect(world.DataOrNull("höhle/🪨") == null);
            Throws<ArgumentException>(() => world.Data("a\0b"));
            var error = Throws<KarstException>(() =>
                world.VolumeAdd(new VolumeDef { Name = "b", Fill = "käse" }));
            Expect(error.Status == Status.NotFound && error.Message.Contains("käse"));
            Dig(world, 0);
            Expect(Library.IsPack(world.Bake()));
            byte[] edits = world.VolumeExportEdits(1, 0);
            using (World other = Field())
            {
                other.VolumeImportEdits(1, Library.JoinEdits(new[] { edits }));
                Expect(other.Hash() == world.Hash());
            }
        }
    }

    public static void ZeroIsZeroAndNullIsTheDefault()
    {
        var ice = new MaterialDef { Name = "ice", Friction = 0, Colour = new Vec3() };
        using (World world = Field(new WorldDef { Materials = new[] { ice }, HistorySteps = 0 }))
        {
            Expect(world.VolumeGet(1, "material.0.friction") == "0");
            Expect(world.VolumeGet(1, "material.0.colour") == "0,0,0");
            Expect(world.VolumeGet(1, "material.0.density") == "2000");
            Dig(world, 0);
            Throws<KarstException>(() => world.Edit(new Edit { Kind = Tool.Undo }));
        }
        Expect(new ViewerDef { ViewDistance = 0 }.ViewDistance == 0 &&
            new ViewerDef().ViewDistance == null);
    }

    public static void SpansHaveTheLengthsOfTheirArrays()
    {
        using (World world = Field())
        {
            world.ViewerAdd(new ViewerDef());
            world.FinishMeshing();
            var triangles = new Dictionary<PieceId, long>();
            world.TakeMeshes(new PieceSink
            {
                Set = piece =>
                {
                    Expect(piece.Positions.Length == 3 * piece.VertexCount && piece.Uvs.IsEmpty);
                    Expect(piece.Indices.ToArray().Max() == piece.VertexCount - 1 &&
                        piece.Layers.Length == 4);
                    triangles[piece.Id] = piece.Sections.ToArray().Sum(it => it.IndexCount / 3);
                },
                Remove = id => triangles.Remove(id),
            });
            Expect(triangles.Count > 0 && triangles.Values.Sum() == world.Stats().Triangles);

            Ray[] rays = { new Ray(new Vec3(99, 7, 0), new Vec3(0, -1, 0), 99),
                new Ray(new Vec3(0, 7, 0), new Vec3(0, -1, 0), 99) };
            var hits = new Hit[2];
            world.LiveView().Rays(rays, hits);
            Expect(!hits[0].IsHit && Math.Abs(hits[1].Distance - 7) < 0.01);
            Expect(world.LiveView().Ray(rays[1],
                new Filter { PassThrough = new[] { "grass" } }).Distance > 7.2);
            Throws<ArgumentException>(() => world.LiveView().Rays(rays, new Hit[1]));
            Throws<ArgumentException>(() =>
                world.LiveView().TopDownMap(NearOrigin, 4, 4, new MapCell[15]));
            Throws<ArgumentException>(() =>
                world.VolumeAdd(
                new VolumeDef { Name = "b", Heights = new float[4], Columns = 3, Rows = 2 }));
        }
    }

    public static void CopiesCanBeChangedAndGivenBack()
    {
        using (World world = Field())
        using (Digger digger = world.DiggerCreate(new DiggerDef(), "ann"))
        {
            Vec3[] targets = { new Vec3(2, 1, 0) };
            var blast = new Edit { Kind = Tool.Explode,
                Shapes = new[] { new Shape { Centre = new Vec3(0, 1, 0), Radius = 2 } },
                Targets = targets };
            Expect(world.Edit(blast).Damage.Single() == 50);
            View view = world.LiveView();
            Voxels voxels = view.ReadVoxels(1, Library.VoxelRangeAround(view.VoxelGrid(1),
                new Bounds(new Vec3(-2, -2, -2), new Vec3(2, 2, 2))));
            voxels.Range.First.X += 20;
            Expect(voxels.Paint == null && world.VolumeWriteVoxels(1, voxels).Dug > 0);

            var mover = new Mover();
            world.MoverPlace(null, ref mover, new Vec3(-8, 5, 0));
            world.MoverStep(new MoverDef { MaxSpeed = 1 }, ref mover, new Vec3(-5, 0, 0), false, 1);
            Expect(mover.OnGround && Math.Abs(mover.Feet.X + 9) < 0.02);
            digger.Place(mover.Body, mover.Eye);
            digger.Set(new Setting("may_pick_point", "true"));
            Target target = digger.Target(new ToolRequest { Point = new Vec3(-9, -1, 4) });
            Expect(target.Point.Z == 4 && world.Edit(target.Edit).Dug == target.Result.Dug);
        }
    }

    public static void ACallbacksExceptionReachesTheCaller()
    {
        using (World world = Field(new WorldDef { Threads = 2 }))
        {
            Throws<FormatException>(() => world.Volumes(0, volume => throw new FormatException()));
            Throws<FormatException>(() =>
                world.RunParallel(64, index => { if (index == 63) throw new FormatException(); }));
            Throws<InvalidOperationException>(() => world.Volumes(0, volume => world.Dispose()));
            world.Volumes(0, volume => Expect(world.VolumeFind(volume.Name) == volume.Id &&
                volume.Materials[3] == "gold"));
        }
    }

    public static void HandlesAreDisposedInAnyOrder()
    {
        World world = Field();
        View live = world.LiveView(), view = world.View();
        Digger digger = world.DiggerCreate(new DiggerDef(), null);
        live.Dispose();
        Expect(live.GroundHeight(0, 0) < 0.01);
        world.Dispose();
        world.Dispose();
        Throws<ObjectDisposedException>(() => world.Hash());
        Throws<ObjectDisposedException>(() => live.GroundHeight(0, 0));
        Expect(Throws<KarstException>(() =>
            digger.Place(Body, new Vec3())).Status == Status.NotFound);
        Expect(Task.Run(() => view.Sample(new Vec3(0, -1, 0)).IsHit).Result);
        digger.Dispose();
        view.Dispose();
    }

    public static void TheGamesGeneratorJobsAndStorageOutliveACollection()
    {
        var blobs = new SortedDictionary<string, byte[]>(StringComparer.Ordinal);
        ulong hash;
        using (World world = Hosted(blobs))
        {
            Collect();
            world.ViewerAdd(new ViewerDef());
            world.FinishMeshing();
            Expect(world.Stats().Triangles > 0 &&
                Math.Abs(world.LiveView().GroundHeight(9, 9) - 3) < 0.02);
            Dig(world, 3);
            hash = world.Hash();
            Collect();
        }
        using (World world = Hosted(blobs))
        {
            Expect(world.Hash() == hash && !world.Sample(new Vec3(0, 2, 0)).IsHit);
            world.SetData("poison", new byte[1]);
            Expect(Throws<KarstException>(world.Save).Message.Contains("the disk is full"));
        }
    }

    public static void TheGamesPhysicsMovesABody()
    {
        BodyState state = default(BodyState);
        var physics = new Physics
        {
            Ground = new PieceSink(),
            SetBody = (body, first) =>
                { Expect(body.Points.Length == body.HullSizes.ToArray().Sum(it =>
                it)); state = first; },
            SetState = next => state = next,
            RemoveBody = id => { },
            Step = (seconds, report) => { state.Transform.Position.Y = 6; report(state); },
        };
        using (World world = Field(new WorldDef { Physics = physics }))
        {
            uint crate = AddCrate(world);
            double height = 0;
            for (int i = 0; i < 20; ++i) world.Update(0.05);
            world.Volumes(crate, volume => height = volume.Transform.Position.Y);
            Expect(height == 6);
        }
    }

    public static void AServersRuleOutlivesTheHandleThatSetIt()
    {
        var links = new Transport[2];
        for (int i = 0; i < 2; ++i)
        {
            int other = 1 - i;
            links[i] = Transport.Create(new TransportDef
            {
                Send = (peer, channel, message) => links[other].Received(peer, channel, message),
                Close = (peer, reason) => links[other].Disconnected(peer, reason),
            });
            links[i].Connected(1, "anyone");
        }
        var def = new ServerDef { LogsIn = (identity, credentials, give) =>
            give(Encoding.UTF8.GetString(credentials.ToArray())) };
        using (World world = Field())
        using (Server server = world.ServerCreate(links[0], def))
        using (Client client = links[1].ClientCreate(new WorldDef(), Encoding.UTF8.GetBytes("ann")))
        {
            var replies = new List<Status>();
            Action play = () =>
            {
                for (int i = 0; i < 10; ++i)
                {
                    server.Update(0.1, null);
                    client.Update(0.1, it => replies.Add(it.Status));
                    world.Update(0.1);
                }
            };
            Expect(client.World() == null);
            play();
            Expect(world.OwnerOf(server.AuthorOf(1)) == "ann");
            server.Place(1, Body, new Vec3(0, 1.6, 0));
            AllowOnlyTheEast(server);
            Collect();
            client.Use(new ToolRequest { Aim = new Vec3(2, -1, 0) });
            client.Use(new ToolRequest { Aim = new Vec3(-2, -1, 0) });
            play();
            Expect(replies.SequenceEqual(new[] { Status.Ok, Status.NotAllowed }) &&
                client.World().Hash() == world.Hash());
        }
        foreach (Transport link in links) link.Dispose();
    }

    public static void TheAdaptersWork()
    {
        using (Scene scene =
            Scene.Parse(
            "[[volume]]\nname = 'a'\nsize = [32, 16, 32]\n[[cloud]]\nposition = [0, 2, 0]",
            "a.toml"))
        using (Layout layout = scene.Layout())
        using (Database save = Sqlite.Open("world.db", null))
        using (PhysicsEngine bullet = Bullet.Create())
        using (World world =
            World.Create(new WorldDef { Layout = layout, Database = save, PhysicsEngine = bullet }))
        {
            world.SmokeAdd(scene.Describe().Clouds.Single());
            AddCrate(world);
            double speed = 0;
            for (int i = 0; i < 200 && speed == 0; ++i)
            {
                world.Update(0.05);
                world.Events(it => speed = it.Impact?.Speed ?? speed);
            }
            Expect(speed > 5);
            world.SmokeTake(cloud =>
                Expect(cloud.Density.Length == cloud.Voxels.ToArray().Aggregate((a, b) => a * b)),
                null);
            world.Save();
            Expect(save.List().Volumes.Any(it =>
                it.Name == "crate" && it.State == SavedState.Loaded));

            Route route = null;
            using (BackgroundTask search = Navigation.SearchTask(null, world, new Vec3(-5, 0, 4),
                new Vec3(5, 0, 4), 8, it => route = it))
            {
                Collect();
                Task.Run(() => search.Run()).Wait();
            }
            Expect(route.ReachesGoal);
            Import.ExportHeightmap(world, 1, "map.png",
                new ExportOptions { Columns = 9, Rows = 5 });
            Expect(Import.ReadHeightmap("map.png").Samples.Length == 45);
        }
    }

    // These two are methods of their own, so that no local variable keeps their delegates alive.

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void AllowOnlyTheEast(Server server)
    {
        using (Digger digger = server.Digger(1))
            digger.SetDef(new DiggerDef { Allows = (author, volume, bounds, builds) =>
                bounds.Max.X > 3 });
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static World Hosted(SortedDictionary<string, byte[]> blobs)
    {
        Encoding latin = Encoding.GetEncoding("ISO-8859-1");
        var storage = new Storage
        {
            Get = (key, found) =>
            {
                lock (blobs) if (blobs.TryGetValue(latin.GetString(key.ToArray()),
                    out byte[] value)) found(value);
            },
            Scan = (prefix, visit) =>
            {
                string start = latin.GetString(prefix.ToArray());
                lock (blobs)
                    foreach (var blob in blobs.Where(it =>
                        it.Key.StartsWith(start, StringComparison.Ordinal)))
                        visit(latin.GetBytes(blob.Key), blob.Value);
            },
            Commit = writes =>
            {
                if (writes.Any(it => latin.GetString(it.Key).Contains("poison")))
                    throw new Exception("the disk is full");
                lock (blobs)
                    foreach (Write write in writes)
                    {
                        if (write.Erases) blobs.Remove(latin.GetString(write.Key));
                        else blobs[latin.GetString(write.Key)] = write.Value;
                    }
            },
        };
        var plateau = new Generator { Name = "plateau", SetUp = (volume, give) =>
            give(Plateau(int.Parse(volume.Settings))) };
        var jobs = new Jobs { WorkerCount = 2, Submit = run =>
            ThreadPool.QueueUserWorkItem(state => run()) };
        return Field(new WorldDef { Storage = storage, Generators = new[] { plateau },
            Jobs = jobs },
            new Setting("terrain.generator", "plateau"),
                new Setting("terrain.generator_settings", "3"));
    }

    static Generator Plateau(int level) => new Generator
    {
        Generate = (xs, ys, zs, density, material) =>
        {
            for (int i = 0; i < density.Length; ++i)
                density[i] = (float)(ys[i / xs.Length % ys.Length] - level);
        },
        Holds = (min, max) => min.Y > level ? Holds.Air : Holds.Either,
    };

    static World Field(WorldDef def = null, params Setting[] settings)
    {
        def = def ?? new WorldDef();
        def.Volumes = new[] { new VolumeDef { Name = "field", Edges = new Vec3(32, 16, 32),
            Settings = settings } };
        return World.Create(def);
    }

    static void Dig(World world, double y) =>
        world.Edit(
        new Edit { Shapes = new[] { new Shape { Centre = new Vec3(0, y, 0), Radius = 2 } } });

    static uint AddCrate(World world)
    {
        var def = new VolumeDef { Name = "crate", Kind = VolumeKind.Box, Edges = new Vec3(1, 1, 1),
            IsObject = true, Cells = 8 };
        def.Transform.Position.Y = 3;
        uint crate = world.VolumeAdd(def);
        world.VolumeRelease(crate);
        return crate;
    }

    static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    static void Expect(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception($"The expectation in line {line} does not hold.");
    }

    static T Throws<T>(Action action, [CallerLineNumber] int line = 0) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            return error;
        }
        throw new Exception($"Line {line} threw no {typeof(T).Name}.");
    }

    static void Main(string[] arguments)
    {
        Exception stray = null;
        Library.CallbackFailed += error => stray = error;
        typeof(BindingTests).GetMethod(arguments.Single()).Invoke(null, null);
        if (stray != null) throw stray;
    }
}
