# Read from the user agent and the client hints, in lower case. The first entry with a word that is found wins.
systems: {ios: [iphone, ipad, '"ios"'], android: [android], chromeos: [cros, chrome os], windows: [windows], macos: [macintosh, macos], linux: [linux]}
browsers: {wechat: [micromessenger], edge: [edg/, edga/, edgios, microsoft edge], firefox: [firefox, fxios], chrome: [chrom, crios], safari: [safari]}
forms: {tablet: [ipad, tablet], phone: [iphone, mobile safari, mobile/, '; mobile', 'mobile=?1']}
