# Only root can join namespaces, so a sandbox's first process starts every other. Its owner asks on a socket.
#   listen SOCKET UID COMMAND...     opens the socket as descriptor 3, and runs the rest
#   init                             starts commands, until its standard input ends
#   enter SOCKET FOLDER COMMAND...   has one started on its own standard streams, and ends as that does
# Before these come the numbers of three system calls, which differ between processors and have no name in Perl.
my ($SENDMSG, $RECVMSG, $SIGNALFD) = split /,/, shift;
my ($AF_UNIX, $SOCK_STREAM, $SOL_SOCKET, $SCM_RIGHTS, $MSG_CMSG_CLOEXEC) = (1, 1, 1, 1, 0x40000000);
my ($TIOCSCTTY, $TIOCNOTTY) = (0x540E, 0x5422);
# struct cmsghdr, with standard input, output and error, and a pipe that carries the request.
my $CONTROL = 'Q i i i4';

my %roles = (listen => \&open_socket, init => \&init, enter => \&enter);
my $role = shift;
$roles{$role}->(@ARGV);

sub open_socket {
  my ($path, $uid, @command) = @_;
  $^F = 3;
  socket(my $listener, $AF_UNIX, $SOCK_STREAM, 0);
  bind($listener, address($path)) && chmod(0600, $path) && chown($uid, $uid, $path) && listen($listener, 128)
    or die "$path: $!\n";
  exec { $command[0] } @command or die "$command[0]: $!\n";
}

sub init {
  require POSIX;
  # An agent's `pkill perl` misses this name.
  $0 = 'ag-sandbox';
  $SIG{PIPE} = 'IGNORE';
  open(my $listener, '+<&=', 3) or die "socket: $!\n";
  my $child_signal = POSIX::SigSet->new(POSIX::SIGCHLD());
  POSIX::sigprocmask(POSIX::SIG_BLOCK(), $child_signal);
  my $mask = pack 'Q', 1 << (POSIX::SIGCHLD() - 1);
  open(my $exits, '<&=', syscall($SIGNALFD, -1, $mask, 8, 0)) or die "signalfd: $!\n";
  syswrite STDOUT, 'ready';

  my (%clients, %pid_of, %client_of);
  my $forget = sub { delete $client_of{ delete $pid_of{ $_[0] } }; close delete $clients{ $_[0] } };
  while (1) {
    my $ready = '';
    vec($ready, $_, 1) = 1 for 0, fileno $listener, fileno $exits, keys %clients;
    select($ready, undef, undef, undef) > 0 or next;
    exit if vec($ready, 0, 1);

    for my $id (grep { vec($ready, $_, 1) } keys %clients) {
      # A client says nothing after its request, so it has died, as at a time limit.
      if ($pid_of{$id}) { kill KILL => $pid_of{$id}; $forget->($id); next }
      my @streams = receive_descriptors($clients{$id});
      my $pid = @streams == 4 ? fork : undef;
      if (defined $pid && !$pid) {
        POSIX::sigprocmask(POSIX::SIG_UNBLOCK(), $child_signal);
        $SIG{PIPE} = 'DEFAULT';
        become_command(@streams);
      }
      POSIX::close($_) for @streams;
      if ($pid) { ($pid_of{$id}, $client_of{$pid}) = ($pid, $id) } else { $forget->($id) }
    }
    if (vec($ready, fileno $exits, 1)) {
      sysread $exits, my $signals, 4096;
      while ((my $pid = waitpid -1, POSIX::WNOHANG()) > 0) {
        my $id = $client_of{$pid} // next;
        syswrite $clients{$id}, "$?\n";
        $forget->($id);
      }
    }
    if (vec($ready, fileno $listener, 1) && accept(my $client, $listener)) { $clients{ fileno $client } = $client }
  }
}

sub become_command {
  POSIX::dup2($_[$_], $_) for 0 .. 2;
  open(my $pipe, '<&=', $_[3]);
  my ($detached, $umask, $folder, $count, @words) = do { local $/; <$pipe> } =~ /([^\0]*)\0/g;
  pop(@words) eq 'end' or exit 125;
  my @command = splice @words, 0, $count;
  %ENV = @words;
  umask $umask;
  if ($detached) { POSIX::setsid(); -t STDIN && ioctl(STDIN, $TIOCSCTTY, 0) } else { setpgrp }
  chdir $folder or fail(126, "$folder: $!");
  exec { $command[0] } @command or fail(127, "$command[0]: $!");
}

sub enter {
  my ($path, $folder, @command) = @_;
  $0 = 'ag-enter';
  # The command's variables come with a prefix, so that none of them acts on this process, which is outside.
  my @variables = map { /^INSIDE_(.+)/s ? ($1, $ENV{$_}) : () } keys %ENV;
  my $detached = getpgrp == $$;
  $SIG{HUP} = $SIG{PIPE} = 'IGNORE';
  # A terminal controls one process session at a time.
  ioctl(STDIN, $TIOCNOTTY, 0) if $detached && -t STDIN;

  socket(my $init, $AF_UNIX, $SOCK_STREAM, 0);
  pipe(my $request, my $writer);
  connect($init, address($path)) && send_descriptors($init, 0, 1, 2, fileno $request)
    or fail(125, "The sandbox cannot be reached: $!");
  close $request;
  print $writer map { "$_\0" } $detached, umask, $folder, scalar @command, @command, @variables, 'end';
  close $writer;

  my $status = <$init> // fail(125, 'The sandbox has ended, or has no room for another process.');
  $SIG{HUP} = $SIG{PIPE} = 'DEFAULT';
  kill $status & 127, $$ if $status & 127;
  exit($status & 127 ? 128 + ($status & 127) : $status >> 8);
}

sub send_descriptors {
  my ($socket, @descriptors) = @_;
  my $control = pack $CONTROL, 32, $SOL_SOCKET, $SCM_RIGHTS, @descriptors;
  exchange($SENDMSG, $socket, \$control, 0);
}

sub receive_descriptors {
  my $control = pack $CONTROL;
  exchange($RECVMSG, $_[0], \$control, $MSG_CMSG_CLOEXEC) or return;
  my ($length, undef, undef, @descriptors) = unpack $CONTROL, $control;
  @descriptors[0 .. ($length - 16) / 4 - 1];
}

# One byte with a control message. The structs are iovec and msghdr.
sub exchange {
  my ($call, $socket, $control, $flags) = @_;
  my $byte = pack 'x';
  my $vector = pack 'P Q', $byte, 1;
  my $header = pack 'Q Q P Q P Q Q', 0, 0, $vector, 1, $$control, length $$control, 0;
  syscall($call, fileno $socket, $header, $flags) == 1;
}

sub address { pack 'S Z108', $AF_UNIX, $_[0] }

sub fail { print STDERR "$_[1]\n"; exit $_[0] }
