# Runs a command in a network of its own, which has a loopback and no way out. Root starts it: see network.ts.
#   perl network.pl UNSHARE SENDMSG UID ADDRESS PORT COMMAND...
# UNSHARE and SENDMSG are the numbers of those system calls. ADDRESS and PORT are the gateway's.
# A small process stays behind as UID, and hands sockets of this network to the parent. No data passes through it.
use strict;
use Socket;

my ($UNSHARE, $SENDMSG, $uid, $gateway, $gateway_port, @command) = @ARGV;
my ($CLONE_NEWNET, $IP_TRANSPARENT) = (0x40000000, 19);

open(my $parent, '+<&=', delete $ENV{NODE_CHANNEL_FD}) or die "There is no channel to the parent: $!\n";
syscall($UNSHARE + 0, $CLONE_NEWNET) == 0 or die "The kernel gives no network namespace: $!\n";
# Every address is local. So packets for the outside come back in, and the rules hand them to the gateway's sockets.
feed([qw(ip -batch -)], <<"END");
link set lo up
address add $gateway/32 dev lo
route add local default dev lo src $gateway
END
feed([qw(nft -f -)], <<"END");
table ip gateway {
  chain connections {
    type filter hook prerouting priority -150
    ip daddr != { 127.0.0.0/8, $gateway } meta l4proto tcp tproxy to $gateway:$gateway_port
  }
  chain names {
    type nat hook output priority -100
    udp dport 53 dnat to $gateway
  }
}
END
# The ports below 1024 are the session's own too.
open(my $setting, '>', '/proc/sys/net/ipv4/ip_unprivileged_port_start') or die "ip_unprivileged_port_start: $!\n";
syswrite $setting, '0';

socket(my $capture, AF_INET, SOCK_STREAM, 0) or die "socket: $!\n";
setsockopt($capture, 0, $IP_TRANSPARENT, 1) or die "IP_TRANSPARENT: $!\n";
bind($capture, pack_sockaddr_in($gateway_port, inet_aton($gateway))) or die "bind: $!\n";

serve() unless fork // die "fork: $!\n";
close $parent;
exec { $command[0] } @command or die "$command[0]: $!\n";

sub feed {
  my ($program, $text) = @_;
  open(my $input, '|-', @$program) or die "$program->[0]: $!\n";
  print $input $text;
  close $input or die "$program->[0] could not set the network up.\n";
}

# The channel is Node's IPC, with a line of JSON for each message. A request is the string "ID KIND ADDRESS PORT".
sub serve {
  $) = "$uid $uid";
  $( = $uid;
  ($<, $>) = ($uid, $uid);
  $< == $uid && $> == $uid or die "The network's helper could not leave root.\n";
  open($_, '+<', '/dev/null') for *STDIN, *STDOUT, *STDERR;
  # An agent's `pkill perl` misses this name.
  $0 = 'ag-network';
  while (<$parent>) {
    my ($id, $kind, $address, $port) = /^"(\d+) (\w+) (\S+) (\d+)"$/ or next;
    my $socket = $kind eq 'capture' ? $capture : open_socket($kind, $address, $port);
    $socket && hand_over($id, $kind, $socket) or syswrite $parent, sprintf(qq({"id":$id,"errno":%d}\n), $!);
  }
  exit;
}

sub open_socket {
  my ($kind, $address, $port) = @_;
  my ($family, $pack) = $address =~ /:/ ? (AF_INET6, \&pack_sockaddr_in6) : (AF_INET, \&pack_sockaddr_in);
  my $place = $pack->($port, Socket::inet_pton($family, $address));
  socket(my $socket, $family, $kind eq 'udp' ? SOCK_DGRAM : SOCK_STREAM, 0) or return;
  if ($kind eq 'connect') {
    # On a loopback this is instant, unless the server's queue is full.
    setsockopt($socket, SOL_SOCKET, SO_SNDTIMEO, pack 'q q', 2, 0);
    return connect($socket, $place) && $socket;
  }
  setsockopt($socket, SOL_SOCKET, SO_REUSEADDR, 1) if $kind eq 'listen';
  return bind($socket, $place) && ($kind eq 'udp' || listen($socket, SOMAXCONN)) && $socket;
}

sub hand_over {
  my ($id, $kind, $socket) = @_;
  my $type = { connect => 'net.Socket', udp => 'dgram.Socket' }->{$kind} // 'net.Native';
  my $line = qq({"cmd":"NODE_HANDLE","type":"$type","dgramType":"udp4","msg":{"id":$id}}\n);
  # The structs are iovec, cmsghdr and msghdr.
  my $vector = pack 'P Q', $line, length $line;
  my $control = pack 'Q i i i x4', 20, SOL_SOCKET, SCM_RIGHTS, fileno $socket;
  my $header = pack 'Q Q P Q P Q Q', 0, 0, $vector, 1, $control, length $control, 0;
  return syscall($SENDMSG + 0, fileno $parent, $header, 0) > 0;
}
