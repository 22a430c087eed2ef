# Carries one hook payload to the guard, and its reply back. It knows nothing of rules, and loads no module.
#   perl shim.pl SOCKET [FALLBACK COMMAND...]
# serve.ts describes the protocol.
my ($path, @fallback) = @ARGV;
my ($payload, $reply, $held, $guard) = ('', '', 0);
# An agent's `pkill perl` misses this name.
$0 = 'agent-guard';
$SIG{PIPE} = 'IGNORE';

# A dead guard closes its socket, which ends the wait at once. One that is silent for this many seconds counts as
# broken. A fallback judges the call just as well, so with one the wait is short.
my $broken_after = 30;
my $timeout = @fallback ? 2 : $broken_after;

# Seconds are counted one alarm at a time, so that a freeze of any length counts as one.
my $seconds_left;
$SIG{ALRM} = sub { --$seconds_left > 0 or die; alarm 1 };
sub give_up_in { $seconds_left = shift; alarm 1 }

# Repeats a system call that an alarm has interrupted (EINTR).
sub patiently(&) {
  while (1) {
    my $result = $_[0]->();
    return $result if defined $result or $! != 4;
  }
}

# Input that never ends is passed on as far as it got.
eval {
  give_up_in $timeout;
  1 while length $payload <= 2**25 and patiently { sysread STDIN, $payload, 2**20, length $payload };
};

eval {
  give_up_in $timeout;
  # A socket's address is short, so it is reached from its own folder.
  my $slash = rindex $path, '/';
  chdir substr $path, 0, $slash or die;
  socket $guard, 1, 1, 0 or die;    # AF_UNIX, SOCK_STREAM
  patiently { connect $guard, pack 'S Z*', 1, substr $path, $slash + 1 } or die;
  my $environment = join "\0", %ENV;
  for (pack('N N', length $environment, length $payload) . $environment, $payload) {
    for (my $sent = 0; $sent < length; ) { $sent += patiently { syswrite $guard, $_, length, $sent } || die }
  }
  while (patiently { sysread $guard, $reply, 2**16, length $reply }) {
    give_up_in $timeout;
    if (index($reply, 'H') == 0) {
      $held = 1;
      # A hook that dies of a signal lets its call run.
      $SIG{$_} = sub { die } for qw(TERM INT HUP);
    }
    redo if $reply =~ s/^[H.]//;
    my ($code, $stdout, $stderr, $end) = split "\0", $reply;
    next unless $end;
    alarm 0;
    syswrite STDOUT, $stdout;
    syswrite STDERR, $stderr;
    exit $code;
  }
};
alarm 0;

if ($held) {
  print STDERR "agent-guard: this call was waiting for approval when the guard stopped answering, so it did not run.\n";
  exit 2;
}
# Should the guard recover, it learns that the call did not wait for it.
send $guard, '!', 0x40 if $guard;    # MSG_DONTWAIT

chdir $ENV{PWD};
if (@fallback and my $pid = open my $hook, '|-', @fallback) {
  eval {
    give_up_in $broken_after;
    print $hook $payload;
    close $hook;
    exit $? >> 8 if $? == 0 or $? == 2 << 8;
    1;
  } or kill KILL => $pid;
  alarm 0;
}
print '{"systemMessage":"agent-guard: the guard did not answer, so this call was not checked."}';
exit 0;
