# Carries one hook payload to the guard, and its reply back. It knows nothing of rules, and loads no module.
#   perl shim.pl SOCKET [FALLBACK COMMAND...]
# serve.ts describes the protocol.
my ($path, @fallback) = @ARGV;
my ($payload, $reply, $held) = ('', '', 0);
$SIG{PIPE} = 'IGNORE';
$SIG{ALRM} = sub { die };

# Input that never ends is passed on as far as it got.
eval { alarm 2; 1 while length $payload <= 2**25 and sysread STDIN, $payload, 2**20, length $payload };

eval {
  alarm 2;
  # A socket's address is short, so it is reached from its own folder.
  my $slash = rindex $path, '/';
  chdir substr $path, 0, $slash or die;
  socket my $guard, 1, 1, 0 or die;    # AF_UNIX, SOCK_STREAM
  connect $guard, pack 'S Z*', 1, substr $path, $slash + 1 or die;
  my $environment = join "\0", %ENV;
  for (pack('N N', length $environment, length $payload) . $environment, $payload) {
    for (my $sent = 0; $sent < length; ) { $sent += syswrite($guard, $_, length, $sent) || die }
  }
  while (sysread $guard, $reply, 2**16, length $reply) {
    if (index($reply, 'H') == 0) {
      $held = 1;
      # A hook that dies of a signal lets its call run.
      $SIG{$_} = sub { die } for qw(TERM INT HUP);
      $0 = 'agent-guard';
    }
    alarm($held ? 5 : 2);
    redo if $reply =~ s/^[H.]//;
    my ($code, $stdout, $stderr, $end) = split "\0", $reply;
    next unless $end;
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
chdir $ENV{PWD};
if (@fallback and open my $hook, '|-', @fallback) {
  print $hook $payload;
  close $hook;
  exit $? >> 8 if $? == 0 or $? == 2 << 8;
}
print '{"systemMessage":"agent-guard: the guard did not answer, so this call was not checked."}';
exit 0;
