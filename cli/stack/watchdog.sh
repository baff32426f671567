# Cleans up after a launcher that was killed, which Redis and nginx would not notice by themselves.
# Each line of input lists the process groups now running. The input ends when the launcher does.
groups=
while read -r line; do groups=$line; done
for group in $groups; do
  kill -s TERM -- "-$group"
  kill -s CONT -- "-$group"
done
# The run folder is how the next launcher finds what is still stopping, so it goes last.
for group in $groups; do
  tries=0
  while [ $((tries += 1)) -le 50 ] && kill -s 0 -- "-$group"; do sleep 0.1; done
  kill -s KILL -- "-$group"
done
if [ -n "$groups" ]; then rm -rf "$RUN_DIR"; fi
