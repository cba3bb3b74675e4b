using System;

namespace Karst
{
    /// <summary>
    /// A call has failed and changed nothing. A callback throws one to fail with that status.
    /// </summary>
    public sealed class KarstException : Exception
    {
        /// <summary>Makes a failure with this status and message.</summary>
        public KarstException(Status status, string message) : base(message)
        {
            Status = status;
        }

        /// <summary>Stable between releases, unlike the message: branch on this.</summary>
        public Status Status { get; }
    }
}
