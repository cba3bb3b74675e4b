using System;
using System.Text;

namespace Karst
{
    // Conversions between C's values and C#'s that need no memory of a call.
    static unsafe class Raw
    {
        // KARST_ZERO, the least positive normal double, and KARST_ZERO_INT.
        static readonly double Zero = BitConverter.Int64BitsToDouble(1L << 52);
        const long ZeroInt = long.MinValue;

        internal static int ToFlag(bool flag) => flag ? 1 : 0;
        internal static bool FromFlag(int flag) => flag != 0;

        internal static UIntPtr ToSize(int size) => (UIntPtr)checked((uint)size);
        internal static int FromSize(UIntPtr size) => (int)Math.Min((ulong)size, int.MaxValue);

        internal static double ToOptional(double? it) => it == 0 ? Zero : it ?? 0;
        internal static double? FromOptional(double it) =>
            it == 0 ? (double?)null : it == Zero ? 0 : it;
        internal static long ToOptional(long? it) => it == 0 ? ZeroInt : it ?? 0;
        internal static long? FromOptional(long it) =>
            it == 0 ? (long?)null : it == ZeroInt ? 0 : it;

        internal static Vec3 ToOptional(Vec3? it)
        {
            return it.HasValue && IsZero(it.Value) ? new Vec3(Zero, 0, 0) : it.GetValueOrDefault();
        }

        internal static Vec3? FromOptional(Vec3 it)
        {
            return IsZero(it) ? (Vec3?)null : new Vec3(FromOptional(it.X) ?? 0, it.Y, it.Z);
        }

        internal static int Length(Array array) => array?.Length ?? 0;

        internal static void CheckLength(int length, long wanted, string name)
        {
            if (length != wanted)
                throw new ArgumentException($"{name} has {length} items; it must have {wanted}.");
        }

        internal static string Text(byte* text)
        {
            if (text == null) return null;
            int length = 0;
            while (text[length] != 0) ++length;
            return Encoding.UTF8.GetString(text, length);
        }

        internal static string[] TextList(byte** texts, long count)
        {
            var list = new string[count];
            for (long i = 0; i < count; ++i) list[i] = Text(texts[i]);
            return list;
        }

        internal static Native.karst_bytes Bytes(byte* data, int length)
        {
            return new Native.karst_bytes { data = (IntPtr)data, size = ToSize(length) };
        }

        internal static Span<T> Span<T>(void* items, long count)
        {
            return new Span<T>(items, items == null ? 0 : checked((int)count));
        }

        internal static Span<byte> Span(Native.karst_bytes bytes) =>
            Span<byte>((void*)bytes.data, (long)bytes.size);

        // Null for an optional array that is absent.
        internal static T[] Copy<T>(void* items, long count)
        {
            return items == null && count > 0 ? null : Span<T>(items, count).ToArray();
        }

        internal static byte[] Copy(Native.karst_bytes bytes) => Span(bytes).ToArray();

        static bool IsZero(Vec3 it) => it.X == 0 && it.Y == 0 && it.Z == 0;
    }
}
