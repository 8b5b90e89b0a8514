# Listens on a Unix socket, as a program with an eventlog socket does, and sends a file
# to the first client in small pieces. Usage: perl serve.pl SOCKET FILE
use strict;
use warnings;
use IO::Socket::UNIX;

open my $file, "<:raw", $ARGV[1] or die "$ARGV[1]: $!\n";
my $listener = IO::Socket::UNIX->new(Local => $ARGV[0], Listen => 1) or die "$ARGV[0]: $!\n";
my $client = $listener->accept or die "accept: $!\n";
while (sysread $file, my $piece, 37) {
    syswrite $client, $piece or die "write: $!\n";
}
