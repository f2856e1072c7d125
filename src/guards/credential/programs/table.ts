import { type Behaviour, type Call, names } from '../call.ts';
import { type Move, move, scrambled } from '../secret.ts';
import { awk } from './awk.ts';
import { declare, env, printenv, ps, set, shell, source } from './builtins.ts';
import { git } from './git.ts';
import { grep } from './grep.ts';
import { interpreter } from './interpreters.ts';
import { bucket, forge, request, sends, ssh } from './network.ts';
import { printerName } from './printers.ts';
import { docker, dotenv, kubectl, substituted } from './runners.ts';
import { sed } from './sed.ts';
import {
  compare,
  cut,
  dd,
  envsubst,
  head,
  jq,
  printsArguments,
  printsLines,
  printsRecoded,
  tee,
  tr,
  unlistedOperands,
} from './text.ts';
import { compress, copy, openssl, tar, zip } from './transfers.ts';

const silent: Behaviour = () => [];

const PROGRAMS: readonly (readonly [Behaviour, string])[] = [
  // Metadata, and shell words that only test or keep what they get.
  [
    silent,
    'ls ll eza exa tree stat file du wc test [ [[ (( : true false cd pushd find fd realpath readlink which type',
  ],
  [silent, 'touch chmod chown chgrp chattr lsattr getfacl setfacl xattr rm unlink shred trash truncate mkdir ln lsof'],
  [
    silent,
    'md5 md5sum sha1sum sha256sum sha512sum shasum b2sum cksum read mapfile readarray unset inotifywait fswatch',
  ],
  // They use a credential, or open it for the user.
  [
    silent,
    'ssh-add ssh-keygen ssh-copy-id sftp keytool puttygen age gpg sops git-crypt direnv code cursor open xdg-open',
  ],
  [silent, 'npm pnpm yarn make just vercel netlify fly flyctl wrangler heroku supabase helm terraform dos2unix unzip'],
  [silent, 'dotenv-linter gitleaks pbcopy xclip xsel wl-copy worker-mode'],
  [printsLines, 'cat tail less more most tac sort uniq shuf bat batcat strings comm zcat zless pv look'],
  [printsRecoded, 'nl rev paste join column fold fmt pr expand unexpand iconv base64 base32 basenc xxd od hexdump hd'],
  [printsRecoded, 'xargs uuencode ccze lolcat pygmentize glow gron json_pp xmllint vi vim view nvim ex ed nano emacs'],
  [printsArguments, 'echo printf print yes expr basename dirname figlet cowsay'],
  [grep, 'grep egrep fgrep zgrep ggrep ugrep rg ag ack'],
  [sed, 'sed gsed'],
  [awk, 'awk gawk mawk nawk'],
  [jq, 'jq yq gojq jaq'],
  [compare, 'diff sdiff diff3 colordiff delta cmp'],
  [head, 'head'],
  [cut, 'cut'],
  [tr, 'tr'],
  [tee, 'tee sponge'],
  [dd, 'dd'],
  [envsubst, 'envsubst'],
  [env, 'env'],
  [printenv, 'printenv'],
  [set, 'set'],
  [ps, 'ps'],
  [declare, 'export declare typeset'],
  [source, 'source .'],
  [shell, 'sh bash zsh dash ksh'],
  [interpreter, 'python pypy node nodejs bun deno tsx ts-node ruby perl php'],
  [copy, 'cp mv install rsync scp ditto'],
  [tar, 'tar gtar bsdtar'],
  [zip, 'zip 7z 7za 7zz'],
  [compress, 'gzip gunzip bzip2 xz zstd'],
  [openssl, 'openssl'],
  [git, 'git'],
  [request, 'curl wget http https xh'],
  [sends, 'nc ncat netcat socat telnet mail mailx sendmail mutt pastebinit wgetpaste croc wormhole ffsend'],
  [ssh, 'ssh'],
  [forge, 'gh glab'],
  [bucket, 'aws gcloud gsutil az rclone s3cmd'],
  [docker, 'docker podman nerdctl docker-compose podman-compose'],
  [kubectl, 'kubectl'],
  [dotenv, 'dotenv dotenv-cli dotenvx env-cmd'],
];

const BEHAVIOURS = new Map(PROGRAMS.flatMap(([behaviour, list]) => names(list).map((name) => [name, behaviour])));

/** Where a command puts the secrets that it is given or fetches. */
export async function movesOf(call: Call): Promise<Move[]> {
  const { program, name, args } = call.command;
  const printer = printerName(program, args);
  if (printer) return move([{ origin: 'printer', name: printer }], 'stdout');
  if (!name.known && name.from.length > 0) return substituted(call);
  const behaviour = BEHAVIOURS.get(program) ?? BEHAVIOURS.get(program.replace(/[\d.]{1,8}$/, '')) ?? unlisted;
  return behaviour(call);
}

async function unlisted(call: Call): Promise<Move[]> {
  return move(scrambled(await unlistedOperands(call)), 'stdout');
}
